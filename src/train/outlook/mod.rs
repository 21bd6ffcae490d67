//! Fits the network's outlook to what searches made of its values. The rest of it stays as it is.

mod model;
mod sample;

use std::path::PathBuf;

use anyhow::Result;

use self::model::{Model, judge};
use self::sample::OutlookSample;
use super::dataset::{Dataset, Extent};
use crate::eval::network::layout::{VECTORS, WEIGHT_UNIT};
use crate::eval::network::{Outlook, OutlookHead};
use crate::eval::{Evaluator, Weights};
use crate::game::Colour;
use crate::simd::{LANES, Scalar};

/// The most positions that are read. About a million of them are used, in 200 MB, which is plenty
/// for so small a model.
const ENOUGH_POSITIONS: usize = 3_200_000;

/// `weights` with an outlook fitted to the games, unless their own does better, and a table of
/// held-out losses. They must have a network.
pub fn fit(files: &[PathBuf], weights: &Weights) -> Result<(Weights, String)> {
    let evaluator = |_, _| Evaluator::new(weights.clone());
    let extent = Extent { enough: ENOUGH_POSITIONS, ..Extent::WHOLE };
    let data = Dataset::<Option<Box<OutlookSample>>>::load(files, 0.0, extent, evaluator, |_| ())?;
    let sides = weights.network().expect("the caller saw to it");
    let fit_side = |side: usize| {
        let is_ours = |sample: &&OutlookSample| sample.mover.index() % sides.len() == side;
        Model::fit(&Vec::from_iter(
            data.resident.iter().filter_map(Option::as_deref).filter(is_ours),
        ))
    };
    let models = Vec::from_iter((0..sides.len()).map(fit_side));
    let fitted = weights.with_network(|side, vector, lane| match vector.checked_sub(VECTORS) {
        Some(vector) => (models[side][vector * LANES + lane] * WEIGHT_UNIT as f32).round() as i16,
        None => sides[side][vector][lane],
    });

    let held_out = Vec::from_iter(data.held_out.iter().filter_map(Option::as_deref));
    let [before, after] = [weights, &fitted].map(|weights| mean_losses(weights, &held_out));
    let mut report = "outlook's loss downside  upside    life\n".to_owned();
    for (name, [downside, upside, life]) in [("before", before), ("fitted", after)] {
        report += &format!("{name:<14} {downside:8.4} {upside:7.4} {life:7.4}\n");
    }
    let is_better = after.iter().sum::<f32>() < before.iter().sum();
    if !is_better {
        report += "The outlook from before is kept.\n";
    }
    Ok((if is_better { fitted } else { weights.clone() }, report))
}

/// The held-out loss, computed in integers as the search does.
fn mean_losses(weights: &Weights, samples: &[&OutlookSample]) -> [f32; Outlook::PARTS] {
    let sides = weights.network().expect("the caller saw to it");
    let heads =
        Colour::BOTH.map(|mover| OutlookHead::new(&sides[mover.index() % sides.len()], mover));
    let mut totals = [0.0; Outlook::PARTS];
    for sample in samples {
        let Outlook { downside, upside, life } =
            heads[sample.mover.index()].outlook(Scalar, &sample.inputs);
        for ((total, part), target) in
            totals.iter_mut().zip([downside, upside, life]).zip(sample.targets)
        {
            *total += f64::from(judge(f32::from(part) / Outlook::BIT as f32, target).0);
        }
    }
    totals.map(|total| (total / samples.len().max(1) as f64) as f32)
}
