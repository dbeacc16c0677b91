//! Options whose value is one of a few names.

/// A name that is none of an option's choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected one of {}", .0.join(", "))]
pub struct ChoiceError(pub(crate) &'static [&'static str]);

/// Lets an enum print as its variants' names, and parse from them in any case.
macro_rules! named_choices {
    ($choice:ty { $($variant:ident => $name:literal $(| $alias:literal)*),+ $(,)? }) => {
        impl $choice {
            pub(crate) const NAMES: &[&str] = &[$($name),+];
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$variant => $name),+ })
            }
        }

        impl std::str::FromStr for $choice {
            type Err = $crate::choice::ChoiceError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                match text.to_ascii_lowercase().as_str() {
                    $($name $(| $alias)* => Ok(Self::$variant),)+
                    _ => Err($crate::choice::ChoiceError(Self::NAMES)),
                }
            }
        }
    };
}
pub(crate) use named_choices;
