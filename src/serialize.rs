//! The forms of the public types under the feature `serde`. What is read back is checked as any other input is.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::problem::{Board, Conflict, Solution, Turn};
use crate::run::Shard;
use crate::types::{Device, Engine, Kernel, MAX_SIZE, Square, Variant};

macro_rules! as_text {
    ($($type:ty),*) => {$(
        /// As the text that it displays.
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    )*};
}

as_text!(Device, Engine, Kernel, Square, Turn, Variant);

#[derive(Serialize, Deserialize)]
#[serde(rename = "Board", deny_unknown_fields)]
struct BoardFields {
    size: usize,
    #[serde(default)]
    variant: Variant,
    #[serde(default)]
    symmetric: Option<Turn>,
    #[serde(default)]
    queens: Vec<Square>,
    #[serde(default)]
    blocked: Vec<Square>,
}

/// As a struct of `size`, `variant`, `symmetric`, `queens` and `blocked`. All but the size may be left out.
impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (queens, blocked) = (self.queens().collect(), self.blocked().collect());
        BoardFields { size: self.size(), variant: self.variant(), symmetric: self.turn(), queens, blocked }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let BoardFields { size, variant, symmetric, queens, blocked } = BoardFields::deserialize(deserializer)?;
        let board = symmetric.map_or_else(|| Self::new(size), |turn| Self::symmetric(size, turn)).and_then(|board| {
            let mut board = board.with_variant(variant);
            queens.into_iter().try_for_each(|queen| board.place(queen))?;
            blocked.into_iter().try_for_each(|square| board.block(square))?;
            Ok(board)
        });
        board.map_err(D::Error::custom)
    }
}

/// As its [columns](Solution::columns).
impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.columns().serialize(serializer)
    }
}

/// The columns must be a solution of some [`Variant`], which means that they are one for semi-queens.
impl<'de> Deserialize<'de> for Solution {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let columns = Vec::<u8>::deserialize(deserializer)?;
        let size = columns.len();
        if size > MAX_SIZE || columns.iter().any(|&column| usize::from(column) >= size) {
            let cause = format!("a solution has at most {MAX_SIZE} columns, each below their number");
            return Err(D::Error::custom(cause));
        }
        let mut solution = Self::blank(size);
        columns.into_iter().enumerate().for_each(|(row, column)| solution.set(row, column.into()));
        let mut pairs = solution.squares().flat_map(|a| solution.squares().map(move |b| (a, b)));
        match pairs.find(|&(a, b)| Variant::Semi.attacks(size, a, b)) {
            Some((a, b)) => Err(D::Error::custom(Conflict::Attack(a, b))),
            None => Ok(solution),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Shard", deny_unknown_fields)]
struct ShardFields {
    index: usize,
    count: usize,
    #[serde(default)]
    deal: u64,
}

/// As a struct of `index`, `count` and `deal`.
impl Serialize for Shard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ShardFields { index: self.index, count: self.count, deal: self.seed }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Shard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ShardFields { index, count, deal } = ShardFields::deserialize(deserializer)?;
        Ok(Self::new(index, count).map_err(D::Error::custom)?.deal(deal))
    }
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;
    use serde_json::{Value, json};

    use super::*;

    #[track_caller]
    fn assert_form<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(value: T, form: Value) {
        assert_eq!(serde_json::to_value(&value).unwrap(), form);
        assert_eq!(serde_json::from_value::<T>(form).unwrap(), value);
    }

    #[track_caller]
    fn assert_refused<T: DeserializeOwned>(form: Value, cause: &str) {
        let message = serde_json::from_value::<T>(form).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }

    #[test]
    fn each_type_reads_back_from_its_form() {
        let mut board = Board::new(5).unwrap().with_variant(Variant::Torus);
        board.place(Square::new(1, 3)).unwrap();
        board.block(Square::new(0, 0)).unwrap();
        assert_form(
            board,
            json!({"size": 5, "variant": "torus", "symmetric": null, "queens": ["b4"], "blocked": ["a1"]}),
        );
        let symmetric = json!({"size": 64, "variant": "queens", "symmetric": "half", "queens": [], "blocked": []});
        assert_form(Board::symmetric(64, Turn::Half).unwrap(), symmetric);
        assert_eq!(serde_json::from_value::<Board>(json!({"size": 8})).unwrap(), Board::new(8).unwrap());
        assert_form(crate::solutions(&Board::new(4).unwrap()).next().unwrap(), json!([1, 3, 0, 2]));
        assert_form(Shard::new(3, 16).unwrap().deal(7), json!({"index": 3, "count": 16, "deal": 7}));
        let options = (Engine::Split, Kernel::Avx2, Turn::Half, Device::OpenCl(1));
        assert_form(options, json!(["split", "avx2", "half", "opencl:1"]));
        let classes = serde_json::to_value(crate::Options::new().classes(8).unwrap().value()).unwrap();
        assert_eq!(classes, json!({"solutions": 92, "unique": 12, "half_turn": 4, "quarter_turn": 0}));
    }

    #[test]
    fn a_value_that_the_library_cannot_make_is_refused() {
        assert_refused::<Board>(json!({"size": 33}), "from 0 to 32");
        assert_refused::<Board>(json!({"size": 4, "queens": ["e1"]}), "off the 4 by 4 board");
        assert_refused::<Board>(json!({"size": 4, "queen": ["a1"]}), "unknown field");
        assert_refused::<Solution>(json!([0, 2]), "each below their number");
        assert_refused::<Solution>(json!(vec![0; 33]), "at most 32");
        assert_refused::<Solution>(json!([1, 0]), "attack each other");
        assert_refused::<Shard>(json!({"index": 2, "count": 2}), "not 2/2");
        assert_refused::<Engine>(json!("fast"), "split, backtrack");
    }
}
