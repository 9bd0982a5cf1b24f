//! Lossless serialisation of [`Data`], for `#[serde(with)]`: strings keep their bytes, and a table that is referenced
//! twice remains one table. `Data`'s own `Serialize` implementation is lossy, and is for JSON.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::data::{Data, OrderedFloat};

#[derive(Serialize, Deserialize)]
enum Encoded {
    Nil,
    Integer(i64),
    Float(f64),
    Text(Arc<[u8]>),
    Boolean(bool),
    Table(Vec<(Encoded, Encoded)>),
    /// Refers to an earlier table. Tables are numbered in post-order.
    BackReference(usize),
}

pub(crate) fn serialize<S: Serializer>(data: &Data, serializer: S) -> Result<S::Ok, S::Error> {
    encode(data, &mut FxHashMap::default()).serialize(serializer)
}

pub(crate) fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Data, D::Error> {
    let data = decode(Encoded::deserialize(deserializer)?, &mut Vec::new());
    data.ok_or_else(|| {
        serde::de::Error::custom("invalid back-reference: the table has not been decoded yet")
    })
}

fn encode(data: &Data, table_indices: &mut FxHashMap<*const (), usize>) -> Encoded {
    match data {
        Data::Nil => Encoded::Nil,
        Data::Integer(number) => Encoded::Integer(*number),
        Data::Float(number) => Encoded::Float(number.0),
        Data::Text(text) => Encoded::Text(text.clone()),
        Data::Boolean(flag) => Encoded::Boolean(*flag),
        Data::Table(entries) => {
            let address = Arc::as_ptr(entries).cast();
            if let Some(table_index) = table_indices.get(&address) {
                return Encoded::BackReference(*table_index);
            }
            let entry = |(key, value): &(Data, Data)| {
                (encode(key, table_indices), encode(value, table_indices))
            };
            let table = Encoded::Table(entries.iter().map(entry).collect());
            table_indices.insert(address, table_indices.len());
            table
        }
    }
}

fn decode(encoded: Encoded, tables: &mut Vec<Data>) -> Option<Data> {
    Some(match encoded {
        Encoded::Nil => Data::Nil,
        Encoded::Integer(number) => Data::Integer(number),
        Encoded::Float(number) => Data::Float(OrderedFloat(number)),
        Encoded::Text(text) => Data::Text(text),
        Encoded::Boolean(flag) => Data::Boolean(flag),
        Encoded::BackReference(table_index) => tables.get(table_index)?.clone(),
        Encoded::Table(entries) => {
            let entry = |(key, value)| Some((decode(key, tables)?, decode(value, tables)?));
            let table = Data::Table(entries.into_iter().map(entry).collect::<Option<_>>()?);
            tables.push(table.clone());
            table
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_trip_preserves_table_identity() {
        let inner = || {
            Data::from_entries([(
                Data::Text([0xff].into()),
                Data::Float(OrderedFloat(f64::NAN)),
            )])
        };
        let shared = inner();
        let keys = (1..).map(Data::Integer);
        let data = Data::from_entries(keys.zip([shared.clone(), inner(), shared]));
        let copy = decode(encode(&data, &mut FxHashMap::default()), &mut Vec::new()).unwrap();
        assert_eq!(copy, data);
        let get_address = |index| copy.get_by_key(&Data::Integer(index)).entries().as_ptr();
        assert_eq!(
            [
                get_address(1) == get_address(3),
                get_address(1) == get_address(2)
            ],
            [true, false]
        );
    }
}
