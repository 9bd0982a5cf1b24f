//! Summary statistics of one metric over many games. All confidence intervals are at the 95% level.

/// The 97.5th percentile of the normal distribution.
const Z_95: f64 = 1.959_964;

/// The values of one metric, sorted in ascending order.
pub(crate) struct Sample(Vec<f64>);

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut values = Vec::from_iter(values);
        values.sort_by(f64::total_cmp);
        Self(values)
    }
}

impl Sample {
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.len() as f64
    }

    /// Returns the quantile at `probability`, with linear interpolation as in spreadsheets. The sample must not be empty.
    pub(crate) fn quantile(&self, probability: f64) -> f64 {
        let position = probability * (self.len() - 1) as f64;
        let low = self.0[position.floor() as usize];
        let high = self.0[position.ceil() as usize];
        low + (high - low) * position.fract()
    }

    /// Returns half the width of the mean's confidence interval, using Student's t. Needs at least two values.
    pub(crate) fn margin_of_error(&self) -> Option<f64> {
        let (count, mean) = (self.len(), self.mean());
        let degrees_of_freedom = count
            .checked_sub(1)
            .filter(|degrees_of_freedom| *degrees_of_freedom > 0)?;
        let variance = self
            .0
            .iter()
            .map(|value| (value - mean).powi(2))
            .sum::<f64>()
            / degrees_of_freedom as f64;
        Some(compute_t_critical_value(degrees_of_freedom) * (variance / count as f64).sqrt())
    }
}

/// Returns the 97.5th percentile of Student's t: from a table, or from a series in 1 / `degrees_of_freedom`.
fn compute_t_critical_value(degrees_of_freedom: usize) -> f64 {
    const T_TABLE: [f64; 9] = [
        12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262,
    ];
    let inverse = 1.0 / degrees_of_freedom as f64;
    let series = Z_95 + inverse * (2.372_3 + inverse * (2.822_5 + inverse * 2.555_8));
    T_TABLE
        .get(degrees_of_freedom - 1)
        .copied()
        .unwrap_or(series)
}

/// Returns the Wilson score interval of a proportion, which remains valid for zero successes and for zero failures.
pub fn compute_wilson_interval(successes: usize, trial_count: usize) -> (f64, f64) {
    let (successes, trial_count) = (successes as f64, trial_count as f64);
    let spread =
        Z_95 * (successes * (trial_count - successes) / trial_count + Z_95 * Z_95 / 4.0).sqrt();
    let compute_bound = |offset: f64| {
        ((successes + Z_95 * Z_95 / 2.0 + offset) / (trial_count + Z_95 * Z_95)).clamp(0.0, 1.0)
    };
    (compute_bound(-spread), compute_bound(spread))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(value: f64, expected: f64) {
        assert!((value - expected).abs() < 1e-3, "{value} is not {expected}");
    }

    #[test]
    fn small_sample_statistics_match_reference_values() {
        let sample = Sample::from_iter([9.0, 1.0, 5.0, 3.0, 7.0]);
        assert_near(sample.mean(), 5.0);
        assert_near(sample.quantile(0.1), 1.8);
        assert_near(sample.quantile(0.5), 5.0);
        assert_near(sample.quantile(0.9), 8.2);
        assert_near(sample.margin_of_error().unwrap(), 3.926);
        assert_eq!(Sample::from_iter([4.0]).margin_of_error(), None);
    }

    #[test]
    fn t_series_matches_published_values() {
        for (degrees_of_freedom, expected) in [(10, 2.228), (30, 2.042), (100, 1.984)] {
            assert_near(compute_t_critical_value(degrees_of_freedom), expected);
        }
    }

    #[test]
    fn wilson_interval_matches_reference_values() {
        let ((low, high), (half_low, half_high)) = (
            compute_wilson_interval(0, 100),
            compute_wilson_interval(50, 100),
        );
        for (value, expected) in [
            (low, 0.0),
            (high, 0.037),
            (half_low, 0.404),
            (half_high, 0.596),
        ] {
            assert_near(value, expected);
        }
    }
}
