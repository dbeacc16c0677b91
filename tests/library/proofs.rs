//! Solves in jobs, their checkpoints, and the check of their proofs.

use std::fs;
use std::path::Path;

use outflank::prover::{Forecast, Prover, ProverError, ProverSettings, Simulation};
use outflank::verify::{Proof, ProofError};
use outflank::{Confidence, Control, Engine, Event, Game, Limits, Position, Report};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use crate::{engine, positions};

fn settings(job_nodes: u64) -> ProverSettings {
    let mut settings = ProverSettings::default();
    settings.job_nodes = Some(job_nodes);
    settings
}

fn open(position: Position, settings: &ProverSettings) -> Result<Prover, ProverError> {
    Prover::open(Game::new(position).into(), settings)
}

/// Keeps up to `workers` jobs under way, which end in any order. Each result goes through `alter` as JSON.
fn solve(
    position: Position,
    settings: &ProverSettings,
    workers: usize,
    engine: &mut Engine,
    mut alter: impl FnMut(&mut Value),
) -> (Report, String) {
    let (folder, mut settings) = (tempfile::tempdir().unwrap(), settings.clone());
    let path = settings.proof.insert(folder.path().join("proof")).clone();
    let (mut prover, mut running) = (open(position, &settings).unwrap(), Vec::new());
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    while !prover.is_done() {
        running.extend(std::iter::from_fn(|| prover.next_job()).take(workers - running.len()));
        let job = running.swap_remove(rng.random_range(..running.len()));
        let mut result = json!(job.run(engine, &Control::new()));
        alter(&mut result);
        prover.record(&serde_json::from_value(result).unwrap()).unwrap();
    }
    (prover.finish().unwrap().report, fs::read_to_string(path).unwrap())
}

fn verified(text: &str, engine: &mut Engine) -> Result<Proof, ProofError> {
    let proof = Proof::read(text.as_bytes())?;
    proof.solve_leaves(usize::MAX, 0, engine, &Control::new(), || ()).map(|()| proof)
}

/// The line at which `text` is refused without any solve.
fn refused_at(text: &str) -> usize {
    match Proof::read(text.as_bytes()) {
        Err(ProofError::Invalid { line, .. }) => line as usize,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_aim_gets_the_scores_of_a_plain_solve_and_a_valid_proof() {
    let odd = [
        "OOOXXXXOOOOOOOOOOOOOOXOXOOOOXOXXOOOOXX-XOOOOOXX-OOXXXOXXOOOOOOOO X",
        "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXO-XXO-XXO-XXO- X",
        "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXO-XXO-XXO-XXO- O",
        "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX---- O",
    ];
    let odd = odd.into_iter().map(|text| text.parse().unwrap());
    let mut engine = engine("hash=8");
    for (number, position) in
        odd.chain(positions(6).take(4)).chain(positions(13).take(8)).enumerate()
    {
        let plain = engine.search(position, Limits::solve().lines(64));
        for (lines, is_win_loss_draw) in
            [(1, false), (3, false), (64, false), (1, true), (64, true)]
        {
            let mut settings = settings(if position.empties() < 10 { 1 } else { 10_000 });
            (settings.lines, settings.is_win_loss_draw) = (lines, is_win_loss_draw);
            let (report, text) =
                solve(position, &settings, [1, 7][number % 2], &mut engine, |_| ());
            let told = |discs: f64| if is_win_loss_draw { discs.clamp(-2.0, 2.0) } else { discs };

            assert_eq!(report.lines().len(), lines.min(plain.lines().len()));
            for (line, ranked) in report.lines().iter().zip(plain.lines()) {
                let own = plain.lines().iter().find(|it| it.first_move() == line.first_move());
                assert_eq!(line.score().discs(), told(ranked.score().discs()), "{position}");
                assert_eq!(line.score().discs(), told(own.unwrap().score().discs()), "{position}");
                let end = line.moves().iter().fold(position, |at, &it| at.play(it).unwrap());
                let sign = if end.side_to_move() == position.side_to_move() { 1.0 } else { -1.0 };
                let kept = sign * engine.search(end, Limits::solve()).score().discs();
                assert_eq!(told(kept), line.score().discs(), "{position}: {:?}", line.moves());
            }
            let bound = report.lines().first().and_then(|line| line.bound());
            let proof = verified(&text, &mut engine).unwrap();
            assert_eq!(proof.score(), (report.score().discs() as i32, bound), "{position}");
        }
    }
}

#[test]
fn predictions_that_are_noise_cost_only_time() {
    let (mut engine, mut rng, mut predictions) = (engine("hash=8"), Pcg64Mcg::seed_from_u64(2), 0);
    for position in positions(13).take(4) {
        let (report, text) = solve(position, &settings(20_000), 3, &mut engine, |result| {
            let noise = 2 * rng.random_range(-32..=32);
            if result["job"]["task"] == "predict" {
                result["found"] = json!({"predicted": [noise, noise]});
                predictions += 1;
            } else if let Some(moves) = result["found"].get_mut("estimates") {
                moves[0][1] = json!(noise);
            }
        });
        assert_eq!(report.score(), engine.search(position, Limits::solve()).score());
        verified(&text, &mut engine).unwrap();
    }
    assert!(predictions > 20, "{predictions}");
}

/// Small enough to be read a thousand times, and with every kind of line.
const SAMPLE: &str = include_str!("../promises/release-3/small.proof");

/// The lines of the sample after its position and before its end, and their numbers.
fn inner_line(index: Index) -> (Vec<String>, usize) {
    let lines = Vec::from_iter(SAMPLE.lines().map(|line| format!("{line}\n")));
    let index = 2 + index.index(lines.len() - 3);
    (lines, index)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_proof_that_is_cut_off_is_refused_there(length: Index) {
        let text = &SAMPLE[..length.index(SAMPLE.len() - 1)];
        let whole_lines = text.matches('\n').count();
        prop_assert!((whole_lines + 1..=whole_lines + 2).contains(&refused_at(text)));
    }

    #[test]
    fn a_proof_that_lacks_a_move_is_refused_there(index: Index, with_subtree: bool) {
        let (mut lines, index) = inner_line(index);
        prop_assume!(!lines[index].starts_with("result"));
        let path = lines.remove(index).split(' ').next().unwrap().to_owned();
        while with_subtree && lines[index].strip_prefix(&path).is_some_and(|it| !it.starts_with(' ')) {
            lines.remove(index);
        }
        let refusal = Proof::read(lines.concat().as_bytes()).unwrap_err().to_string();
        prop_assert!(refusal.starts_with(&format!("line {}: expected \"{path} ", index + 1)), "{refusal}");
    }

    #[test]
    fn a_changed_bound_is_refused_there(index: Index, change in -6..=6, turns: bool) {
        let (mut lines, index) = inner_line(index);
        let old = lines[index].split_whitespace().find(|it| it.contains(['+', '-'])).unwrap().to_owned();
        let (sign, score) = old.split_at(old.find(['+', '-']).unwrap());
        let sign = if !turns { sign } else if sign == ">=" { "<=" } else { ">=" };
        let new = format!("{sign}{:+}", score.parse::<i32>().unwrap() + change);
        prop_assume!(new != old);
        lines[index] = lines[index].replace(&old, &new);
        // A result is contradicted only by the lines that it needs.
        let (place, is_result) = (refused_at(&lines.concat()), lines[index].starts_with("result"));
        prop_assert!(place == index + 1 || is_result && place > index);
    }

    #[test]
    fn no_other_reason_lets_a_subtree_go(index: Index, reason in "seen|over|all|pass|[a-h][1-8]") {
        let (mut lines, index) = inner_line(index);
        let (start, old) = lines[index].trim_end().rsplit_once(' ').unwrap();
        prop_assume!(old == "leaf");
        lines[index] = format!("{start} {reason}\n");
        prop_assert!((index + 1..=index + 2).contains(&refused_at(&lines.concat())));
    }

    #[test]
    fn a_line_too_many_is_refused(index: Index) {
        let (mut lines, index) = inner_line(index);
        lines.insert(index, lines[index].clone());
        prop_assert_eq!(refused_at(&lines.concat()), index + 2);
    }
}

#[test]
fn a_proof_reads_the_same_as_people_save_it() {
    let leaves = |bytes: &[u8]| {
        Vec::from_iter(Proof::read(bytes).unwrap().leaves().iter().map(|leaf| leaf.position()))
    };
    let text = format!("\u{feff}\n{}", SAMPLE.replace('\n', " \r\n\r\n").replace(' ', "\t "));
    let wide = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [text.as_bytes(), &wide, SAMPLE.trim_end().as_bytes()] {
        assert_eq!(leaves(bytes), leaves(SAMPLE.as_bytes()));
    }
    assert_eq!(refused_at(&SAMPLE.repeat(2)), SAMPLE.lines().count() + 1);
    assert_eq!(refused_at(&SAMPLE.replace("proof 1", "proof 2")), 1);
    assert!(matches!(Proof::read(std::io::repeat(0)), Err(ProofError::Invalid { line: 1, .. })));
}

#[test]
fn a_false_leaf_makes_a_sound_tree_that_its_solve_refutes() {
    let (mut engine, position) = (engine("hash=8"), positions(12).next().unwrap());
    let (report, text) = solve(position, &settings(1 << 40), 1, &mut engine, |result| {
        if result["job"]["task"] != "split" {
            result["found"] = json!({"proven": [64, 64]});
        }
    });
    assert_eq!(report.score().discs(), 64.0);
    assert_eq!(Proof::read(text.as_bytes()).unwrap().leaves().len(), 1);
    assert!(matches!(verified(&text, &mut engine), Err(ProofError::Invalid { line: 4, .. })));
}

/// The text of a finished checkpoint, with its settings and its position.
fn checkpoint_at(path: &Path) -> (String, ProverSettings, Position) {
    let (mut settings, position) = (settings(30_000), positions(14).next().unwrap());
    settings.checkpoint = Some(path.into());
    solve(position, &settings, 1, &mut engine("hash=8"), |result| result["seconds"] = json!(1));
    (fs::read_to_string(path).unwrap(), settings, position)
}

#[test]
fn a_checkpoint_goes_on_from_any_byte() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), engine("hash=8"));
    let path = folder.path().join("checkpoint");
    let (whole, settings, position) = checkpoint_at(&path);
    let score = engine.search(position, Limits::solve()).score();
    for length in (0..whole.len()).step_by(whole.len() / 8).chain([9, whole.len() - 1, whole.len()])
    {
        let zeros = if length > 100 && length % 2 == 0 { 5000 } else { 0 };
        fs::write(&path, [&whole[..length], &"\0".repeat(zeros)].concat()).unwrap();
        let kept = &whole[..whole[..length].rfind('\n').map_or(0, |end| end + 1)];
        let status = open(position, &settings).unwrap().status();
        assert_eq!(status.jobs as usize, kept.lines().count().saturating_sub(1));
        assert!(status.proven.contains(&(score.discs() as i32)));
        assert_eq!(status.nodes_left == 0, length == whole.len());

        assert_eq!(solve(position, &settings, 1, &mut engine, |_| ()).0.score(), score);
        assert!(fs::read_to_string(&path).unwrap().starts_with(kept));
        assert!(open(position, &settings).unwrap().is_done());
    }
    fs::write(&path, format!("\u{feff}{}", whole.replace('\n', "\r\n\r\n"))).unwrap();
    assert!(open(position, &settings).unwrap().is_done());
}

#[test]
fn a_damaged_checkpoint_is_refused_with_the_line_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    let (whole, settings, position) = checkpoint_at(&path);
    let lines = Vec::from_iter(whole.split_inclusive('\n'));
    let mut opposed: Value = serde_json::from_str(lines[lines.len() - 1]).unwrap();
    let wipe_out = if opposed["found"]["proven"][1] == 64 { -64 } else { 64 };
    opposed["found"] = json!({"proven": [wipe_out, wipe_out]});
    for (text, cause) in [
        (whole.replacen("estimates", "estimat", 1), "line 2 is damaged".into()),
        (whole.replacen("position", "board", 1), "line 1 is damaged".into()),
        ([lines[0], lines[2]].concat(), "line 2: the result is of no job".into()),
        (format!("{whole}{opposed}\n"), format!("line {}: exact results", lines.len() + 1)),
        (whole.replace("\"checkpoint\":1", "\"checkpoint\":2"), "version 1, not 2".into()),
        ("a note".into(), "not the checkpoint".into()),
        ("a note\n".into(), "not the checkpoint".into()),
    ] {
        fs::write(&path, &text).unwrap();
        let refusal = open(position, &settings).unwrap_err();
        let found = std::error::Error::source(&refusal).unwrap().to_string();
        assert!(found.contains(&cause), "{found}");
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn jobs_shrink_while_the_machine_is_slow_and_grow_again() {
    let position = "OXXXXXXXOOXXOOX-OOOXXXO-OXOXXXOOOXXXXXOOOXXXXXOOO--XXXXOO--XXX-X O";
    let (mut limits, mut speeds) = (Vec::new(), [2_000_000_u64, 60_000_000].into_iter());
    let settings = ProverSettings::default();
    solve(position.parse().unwrap(), &settings, 1, &mut engine("hash=1"), |result| {
        assert_eq!(result["job"]["max_seconds"], 9);
        if result["job"]["task"] == "prove" {
            limits.push(result["job"]["max_nodes"].as_u64().unwrap() / 1_000_000);
            if let Some(speed) = speeds.next() {
                (result["nodes"], result["seconds"]) = (json!(600 * speed), json!(600));
            }
        }
    });
    assert_eq!(limits[..3], [250, 18, 250]);
}

#[test]
fn a_simulation_repeats_the_record_on_one_worker_and_overlaps_jobs_on_many() {
    let (folder, mut engine) = (tempfile::tempdir().unwrap(), engine("hash=8"));
    let path = folder.path().join("checkpoint");
    let (whole, ..) = checkpoint_at(&path);
    let mut simulation = Simulation::open(&path, 1, false).unwrap();
    let [one, many] = [1, 64].map(|it| simulation.run(it, &mut engine, &Control::new()).unwrap());
    assert_eq!(
        (one.speed_up, one.unrecorded, one.jobs as usize),
        (1.0, 0, whole.lines().count() - 1)
    );
    let jobs_at_a_time = many.speed_up * many.work;
    assert!(jobs_at_a_time > 1.001 && jobs_at_a_time <= 64.0, "{many:?}");
    assert!(matches!(Simulation::open(&path, 64, false), Err(ProverError::Unfinished)));
}

#[test]
fn a_plain_solve_has_a_forecast_until_its_last_iteration() {
    let (mut forecast, mut told) = (Forecast::new(Confidence::CERTAIN), Vec::new());
    let position = positions(19).next().unwrap();
    engine("hash=8").search_with(position, Limits::solve(), &Control::new(), |event| {
        let left = forecast.time_left(event);
        if let Event::Finished(report) = event {
            told.push((report.is_proven(), left.is_none()));
        }
    });
    assert!(told.len() > 2 && told.iter().all(|(is_last, has_none)| is_last == has_none));
}
