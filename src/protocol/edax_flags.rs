//! The flags of Edax and its kin, which some clients add to any engine's command line.

use std::ffi::OsString;

/// Each foreign flag with this program's own spelling.
const TRANSLATIONS: [(&str, &str); 7] = [
    ("-gtp", "--protocol=gtp"),
    ("--gtp", "--protocol=gtp"),
    ("-nboard", "--protocol=nboard"),
    ("-cassio", "--protocol=cassio"),
    ("-l", "--level"),
    ("-n", "--threads"),
    ("-t", "--threads"),
];

/// Rewrites the foreign flags in a command line, whose first word is the program, as this
/// program's own. The arguments of a command such as `solve` stay as they are.
pub(crate) fn translate_flags(mut words: Vec<OsString>) -> Vec<OsString> {
    let has_no_command = words.get(1).is_some_and(|word| word.as_encoded_bytes().starts_with(b"-"));
    if has_no_command {
        for word in &mut words[1..] {
            if let Some((_, own)) = TRANSLATIONS.iter().find(|(foreign, _)| word == foreign) {
                *word = own.into();
            }
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn translated(line: &str) -> OsString {
        translate_flags(line.split(' ').map(OsString::from).collect()).join(" ".as_ref())
    }

    #[test]
    fn foreign_flags_mix_with_our_own() {
        assert_eq!(
            translated("outflank --hash 1 -gtp -l 5 -t 2"),
            "outflank --hash 1 --protocol=gtp --level 5 --threads 2"
        );
    }

    #[test]
    fn the_arguments_of_a_command_are_left_alone() {
        for line in ["outflank", "outflank match --engine cmd=other -gtp -l 5"] {
            assert_eq!(translated(line), line);
        }
    }
}
