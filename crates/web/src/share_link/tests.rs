//! Tests of the share link format.

use super::*;

const SCRIPT: &str =
    "local rules = require(\"modern\")\nrules.name = \"Šťastný 七\"\nreturn rules\n";

fn create_mod_link(image: Vec<u8>) -> ShareLink {
    let files = [
        ("art/a.png".into(), image),
        ("lucky.lua".into(), SCRIPT.into()),
    ];
    ShareLink::Mod {
        main: "lucky.lua".into(),
        files: files.into(),
        options: [("previews".into(), "2".into())].into(),
    }
}

fn create_sample_links() -> [ShareLink; 3] {
    let built_in = ShareLink::BuiltIn {
        name: "retro".into(),
        options: [("level".into(), "9".into())].into(),
    };
    let replay = include_bytes!("../../../replay/tests/frozen/default.replay");
    [
        built_in,
        create_mod_link(vec![0, 255, 128]),
        ShareLink::Replay(replay.into()),
    ]
}

#[test]
fn frozen_links_decode_to_their_original_contents() {
    let lines = include_str!("../../frozen/links-1.txt").lines();
    assert_eq!(
        Vec::from_iter(lines.map(ShareLink::parse)),
        create_sample_links().map(Ok)
    );
}

#[test]
fn link_round_trips_with_trailing_punctuation() {
    for link in create_sample_links() {
        let text = link.to_fragment().unwrap();
        assert_eq!(ShareLink::parse(&format!("{text}).")).as_ref(), Ok(&link));
    }
}

#[test]
fn truncated_or_corrupted_link_never_decodes_to_different_contents() {
    let link = create_mod_link(vec![1, 2, 3]);
    let text = link.to_fragment().unwrap();
    for index in 0..text.len() {
        assert_eq!(
            ShareLink::parse(&text[..index]),
            Err(CORRUPT_LINK_MESSAGE.into())
        );
        for replacement in ["A", "z", "%", "é"] {
            let corrupted = format!("{}{replacement}{}", &text[..index], &text[index + 1..]);
            let parsed = ShareLink::parse(&corrupted);
            assert!(
                parsed.is_err() || parsed.as_ref() == Ok(&link),
                "{corrupted}"
            );
        }
    }
}

#[test]
fn oversized_link_is_rejected_by_encoder_and_decoder() {
    let mut random = luamino_engine::Random::new(1, luamino_engine::RngStream::Rules);
    let image = (0..MAX_CHARACTERS).map(|_| random.next_integer_up_to(255) as u8);
    assert_eq!(create_mod_link(image.collect()).to_fragment(), None);
    assert_eq!(
        create_mod_link(vec![0; MAX_DECOMPRESSED_BYTES]).to_fragment(),
        None
    );

    let get_parse_error = |text: &str| ShareLink::parse(text).unwrap_err();
    assert!(get_parse_error(&"A".repeat(MAX_CHARACTERS + 1)).contains("too long"));
    assert!(get_parse_error(&encode_payload(&vec![0; 20 << 20])).contains("the limit is 2 MB"));
    assert!(get_parse_error("v2.AAAA").contains("format 2"));
}
