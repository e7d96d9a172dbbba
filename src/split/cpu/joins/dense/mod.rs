//! The dense join, for colours where matches are common: X in layers, and Y as probes.
//!
//! May import: `split::cpu`, `split::model`, `cancel`, `simd`, `error`.

mod join;
mod layer_builder;
mod layers;
mod probe_filter;
mod probes;
mod short_key;

pub(crate) use join::{DenseJoin, DenseScratch};
pub(crate) use layer_builder::LayerBuilder;
pub(crate) use layers::Stripe;
pub(crate) use probe_filter::ProbeFilter;
pub(crate) use probes::Probes;
pub(crate) use short_key::KeyShortener;
