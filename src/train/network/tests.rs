//! Slopes against finite differences, integers against floats, and resuming.

use std::path::Path;

use super::batch::MOVE_WEIGHT;
use super::pass::Pass;
use super::*;
use crate::eval::network::layout::TABLES;
use crate::game::Size;
use crate::job::shard::Shard;
use crate::simd::Scalar;
use crate::train::selfplay::SelfPlay;

const SCHEDULE: Schedule = Schedule { epochs: 3, rate: 0.01 };

fn training(rule: Rule, folder: &Path) -> Training {
    let (weights, path) =
        (Weights::embedded(rule, Size::DEFAULT).tables_alone(), folder.join("games"));
    let play =
        SelfPlay { weights: weights.clone(), size: Size::new(13, 12).unwrap(), nodes: 40, seed: 2 };
    play.run(48, Shard::WHOLE, &path).unwrap();
    Training::load(&[path], 0.15, |_, _| weights.clone()).unwrap()
}

/// Noise on every weight, so that every path through the network carries something.
fn noisy(training: &Training) -> Vec<f32> {
    let mut rng = StdRng::seed_from_u64(5);
    let mut parameters = training.first_parameters();
    parameters.iter_mut().for_each(|parameter| *parameter += rng.random_range(-0.05..0.05));
    constrain(&mut parameters);
    parameters
}

#[test]
fn the_gradient_matches_finite_differences() {
    let training = training(Rule::Renju, tempfile::tempdir().unwrap().path());
    let parameters = noisy(&training);
    let batch = Vec::from_iter(training.data.resident.iter().step_by(7).take(12));
    let mut model = training.blank_model();
    set_weights(&mut model, &parameters);
    let gradients =
        batch_gradient(Rule::Renju, &model, &batch, &mut vec![training.blank_model(); 2]);
    let choices = batch.iter().filter(|sample| !sample.moves.is_empty()).count();
    let mut loss_with = |index: usize, nudge: f32| {
        let mut nudged = parameters.clone();
        nudged[index] += nudge;
        set_weights(&mut model, &nudged);
        let loss = learn(Rule::Renju, &model, &batch, None);
        loss.value() * batch.len() as f64 + f64::from(MOVE_WEIGHT) * loss.policy() * choices as f64
    };
    for side in 0..2 {
        for table in TABLES.into_iter().filter(|table| table.end() <= VECTORS) {
            for column in 0..table.columns {
                let vectors = (0..table.rows).map(|row| side * VECTORS + table.at(row, column));
                let indices = vectors.flat_map(|vector| vector * LANES..(vector + 1) * LANES);
                let index = indices
                    .max_by(|&a, &b| gradients[a].abs().total_cmp(&gradients[b].abs()))
                    .unwrap();
                // A clip may begin within the nudge, but hardly on both sides.
                let [below, here, above] = [-1e-3, 0.0, 1e-3].map(|nudge| loss_with(index, nudge));
                let measured = [(here - below) / 1e-3, (above - here) / 1e-3];
                let gradient = f64::from(gradients[index]);
                assert!(
                    gradient.abs() > 1e-3
                        && measured.iter().any(|side| (side / gradient - 1.0).abs() < 0.08),
                    "{index}: {gradient} {measured:?}"
                );
            }
        }
    }
}

#[test]
fn the_searchs_integers_follow_the_floats() {
    for rule in [Rule::Freestyle, Rule::Renju, Rule::Caro] {
        let training = training(rule, tempfile::tempdir().unwrap().path());
        let weights = training.start.with_network_of(&Weights::embedded(rule, Size::DEFAULT));
        let evaluator = Evaluator::new(weights.clone());
        let mut model = training.blank_model();
        set_weights(&mut model, &to_floats(weights.network().unwrap()));
        let (mut errors, mut corrections) = ([0.0_f32; 2], [0.0_f32; 2]);
        for sample in training.data.resident.iter().step_by(5) {
            let mut pass = Pass::new(Scalar);
            pass.forward(&model, sample, &sample.line_states(rule));
            let (value, moves) = integer_logits(&evaluator, sample);
            errors[0] += (value - pass.value).abs();
            corrections[0] += (sample.table_value() - pass.value).abs();
            for ((float, integer), choice) in pass.moves.iter().zip(moves).zip(&sample.moves) {
                errors[1] += (integer - float).abs();
                corrections[1] += (choice.table_logit() - float).abs();
            }
        }
        assert!(
            (0..2).all(|i| errors[i] < corrections[i] / 15.0),
            "{rule}: {errors:?} {corrections:?}"
        );
    }
}

#[test]
fn a_run_resumed_from_its_checkpoint_gives_the_same_weights() {
    let folder = tempfile::tempdir().unwrap();
    let (training, out) = (training(Rule::Freestyle, folder.path()), folder.path().join("out"));
    let output = Output::new(&out, crate::io::output::Replace::Anything, [folder.path()]).unwrap();
    training.run(SCHEDULE, &output).unwrap();
    let whole = Weights::load(&out).unwrap();

    let checkpoint = Checkpoint::beside(&out, training.fingerprint(SCHEDULE));
    let mut adam = Adam::new(training.first_parameters());
    training.run_epoch(&mut adam, 0, SCHEDULE, || ());
    checkpoint.save(&adam).unwrap();
    let error = training.run(Schedule { epochs: 4, ..SCHEDULE }, &output).unwrap_err();
    assert!(format!("{error:#}").contains("other games, weights or settings"));
    training.run(SCHEDULE, &output).unwrap();
    assert!(Weights::load(&out).unwrap() == whole);

    adam.parameters[TO_HIDDEN.at(0, 0) * LANES] += 1.0;
    checkpoint.save(&adam).unwrap();
    training.run(SCHEDULE, &output).unwrap();
    assert!(Weights::load(&out).unwrap() != whole, "the checkpoint was not read");
}

#[test]
fn windows_show_each_sample_once_in_as_many_batches_as_memory_would() {
    let folder = tempfile::tempdir().unwrap();
    let whole = training(Rule::Freestyle, folder.path());
    let files = [folder.path().join("games")];
    let streamed =
        Training::load_in_windows(&files, 0.15, 150, |_, _| whole.start.clone()).unwrap();
    assert!(streamed.data.resident.is_empty() && whole.data.resident.len() > 600);
    assert_eq!(streamed.fingerprint(SCHEDULE), whole.fingerprint(SCHEDULE));
    let [whole, streamed] = [whole, streamed].map(|training| {
        let (mut sizes, mut seen) = (Vec::new(), Vec::new());
        training.data.for_each_batch(64, &mut rng_for(0, 0), |batch| {
            sizes.push(batch.len());
            seen.extend(
                batch.iter().map(|sample| format!("{:?} {}", sample.stones, sample.label())),
            );
        });
        seen.sort();
        (sizes, seen)
    });
    assert_eq!(whole, streamed);
}

#[test]
fn games_past_enough_are_not_learned_from_but_may_still_be_held_out() {
    let folder = tempfile::tempdir().unwrap();
    let weights = Weights::embedded(Rule::Freestyle, Size::DEFAULT).tables_alone();
    // The first file has only odd numbers, so none of its games is held out.
    let files = ["2/2", "1/2"].map(|shard| {
        let path = folder.path().join(&shard[..1]);
        let play = SelfPlay { weights: weights.clone(), size: Size::DEFAULT, nodes: 40, seed: 2 };
        play.run(34, shard.parse().unwrap(), &path).unwrap();
        path
    });
    let load = |enough| {
        let (extent, evaluator) =
            (Extent { enough, ..Extent::WHOLE }, |_, _| Evaluator::new(weights.clone()));
        Dataset::<NetworkSample>::load(&files, 0.0, extent, evaluator, |_| ()).unwrap()
    };
    let (first, both) = (load(1), load(usize::MAX));
    assert!(first.len < both.len && first.len == first.resident.len());
    assert_eq!(first.held_out.len(), both.held_out.len());
}
