//! Reads the options that are chosen by name.

use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::problem::turn::Turn;
use crate::terms::{Engine, Kernel};

/// The one of `all` that is displayed as `text`, in any case.
fn named<T: Copy + Display>(what: &'static str, all: &[T], text: &str) -> Result<T> {
    let found = all.iter().copied().find(|value| value.to_string().eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| Error::UnknownName { what, text: text.into(), names: all.iter().map(T::to_string).collect() })
}

impl FromStr for Engine {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named("engine", Self::ALL, text)
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named("kernel", Self::ALL, text)
    }
}

impl FromStr for Turn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        named("turn", Self::ALL, text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_option_reads_as_it_displays() {
        assert!(Engine::ALL.iter().all(|&engine| engine.to_string().parse().ok() == Some(engine)));
        assert!(Kernel::ALL.iter().all(|&kernel| kernel.to_string().parse().ok() == Some(kernel)));
        assert!(Turn::ALL.iter().all(|&turn| turn.to_string().parse().ok() == Some(turn)));
        assert_eq!("AVX2".parse::<Kernel>().unwrap(), Kernel::Avx2);
    }

    #[test]
    fn another_name_is_refused_with_the_known_ones() {
        let error = "third".parse::<Turn>().unwrap_err();
        assert_eq!(error.to_string(), r#"there is no turn "third": give one of half, quarter"#);
    }
}
