//! `outflank tune`: what each confidence buys and costs, and whether its percentage is true.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use serde_json::json;

use super::positions::PositionArgs;
use super::trials::{Judge, TrialSampler};
use super::yardstick::{Grade, Yardstick, answers, at_confidence};
use crate::board::{Color, Position};
use crate::cli::batch::json::number;
use crate::cli::flags::{EngineFlags, usage};
use crate::cli::output::{
    Outcome, create_file, print_json, print_line, progress_bar, rounded, table,
};
use crate::cli::plot::{self, Axis, Panel, Point, Series};
use crate::engine::{Engine, Options};
use crate::score::Confidence;
use crate::search::Trial;

const BUILT_IN_SOLVE_EMPTIES: u32 = 20;

/// Measure what each ProbCut confidence saves and loses, beside an unpruned search
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  outflank tune --depth 10 --confidence 73,87,99
  outflank tune mine.obf --max-loss 0.1 --plot tune.svg
  outflank tune --solve --json --samples nodes.jsonl")]
pub(crate) struct Args {
    #[command(flatten)]
    positions: PositionArgs,
    /// The depth of every search
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    depth: u32,
    /// The confidences to measure
    #[arg(
        long = "confidence",
        value_name = "P,P,..",
        value_delimiter = ',',
        default_value = "60,73,90,99"
    )]
    confidences: Vec<Confidence>,
    /// Name the fastest confidence whose moves lose at most this much on average
    #[arg(long = "max-loss", value_name = "DISCS", value_parser = discs)]
    allowed_loss: Option<f64>,
    /// How many of the nodes where ProbCut was tried are searched in full, for each confidence
    #[arg(long, value_name = "N", default_value_t = 5000)]
    sample_size: usize,
    /// Write those nodes to this new file, as JSON lines
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
    /// Replace the file of --samples if it exists
    #[arg(long)]
    overwrite: bool,
    /// Draw speed against error, and stated against measured confidence
    #[arg(long, value_name = "FILE.svg", value_parser = plot::svg_path)]
    plot: Option<PathBuf>,
    /// Print one JSON object for each confidence
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineFlags<usage::Tune>,
}

fn discs(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|discs| (0.0..=128.0).contains(discs))
        .ok_or("expected a number from 0 to 128")
}

#[derive(Clone, Copy)]
struct Row {
    confidence: Confidence,
    grade: Grade,
    speedup: f64,
    /// In percent of the sampled trials; none if there was none.
    within_margin: Option<f64>,
    /// In percent of the cuts among them.
    wrong_cuts: Option<f64>,
}

pub(crate) fn run(args: Args) -> anyhow::Result<Outcome> {
    let (positions, outcome) = args.positions.load(BUILT_IN_SOLVE_EMPTIES)?;
    let samples =
        args.samples.as_ref().map(|path| create_file(path, args.overwrite)).transpose()?;
    let options = args.engine.options();
    let mut yardstick =
        Yardstick::new(positions, (!args.positions.solve).then_some(args.depth), &options)?;
    let grade = yardstick.grade(&yardstick.truths.clone());
    let unpruned = Row {
        confidence: Confidence::CERTAIN,
        grade,
        speedup: 1.0,
        within_margin: Some(100.0),
        wrong_cuts: Some(0.0),
    };
    let mut tuner =
        Tuner { args: &args, options, yardstick, unpruned, samples: samples.map(BufWriter::new) };

    let mut rows = vec![unpruned];
    for &confidence in &args.confidences {
        let row =
            if confidence == Confidence::CERTAIN { unpruned } else { tuner.measure(confidence)? };
        if args.json {
            print_json(&row.json())?;
        }
        rows.push(row);
    }
    rows.sort_by_key(|row| row.confidence);
    rows.dedup_by_key(|row| row.confidence);

    if !args.json {
        print_table(&rows)?;
    }
    if let Some(allowed) = args.allowed_loss {
        recommend(&rows, allowed, args.json)?;
    }
    if let Some(path) = &args.plot {
        plot::save(path, &panels(&rows))?;
    }
    Ok(outcome)
}

struct Tuner<'a> {
    args: &'a Args,
    options: Options,
    yardstick: Yardstick,
    unpruned: Row,
    samples: Option<BufWriter<File>>,
}

impl Tuner<'_> {
    fn measure(&mut self, confidence: Confidence) -> anyhow::Result<Row> {
        let mut engine = Engine::new(at_confidence(&self.options, confidence))?;
        let sampler = TrialSampler::new(self.args.sample_size, self.options.seed, |_| 0);
        // A solve's earlier steps have other confidences.
        engine.instruments.trials =
            Some(sampler.log(move |trial| trial.effort.confidence == confidence));
        let found = answers(
            &mut engine,
            &self.yardstick.positions,
            self.yardstick.limits(),
            &format!("{confidence}%"),
        );
        let grade = self.yardstick.grade(&found);
        let (within_margin, wrong_cuts) =
            self.check(&sampler.take().concat(), &mut Judge::new(&engine)?)?;
        Ok(Row {
            confidence,
            grade,
            speedup: self.unpruned.grade.seconds / grade.seconds,
            within_margin,
            wrong_cuts,
        })
    }

    /// Searches each of `trials` in full: the share within the margin, and the share of wrong cuts.
    fn check(
        &mut self,
        trials: &[Trial],
        judge: &mut Judge,
    ) -> anyhow::Result<(Option<f64>, Option<f64>)> {
        let (mut within, mut cuts, mut wrong) = (0, 0, 0);
        let bar = progress_bar(trials.len() as u64).with_message("checking the margins");
        for trial in bar.wrap_iter(trials.iter()) {
            let verdict = judge.verdict(trial);
            let (low, high) =
                (verdict.shallow + trial.forecast.low, verdict.shallow + trial.forecast.high);
            within += usize::from((low..=high).contains(&verdict.deep));
            cuts += usize::from(trial.cut.is_some());
            wrong += usize::from(trial.was_wrong(verdict.deep));
            if let Some(file) = &mut self.samples {
                let sample = json!({
                    "confidence": number(trial.effort.confidence.percent()),
                    "position": Position::new(trial.board, Color::Black).to_string(),
                    "depth": trial.effort.depth,
                    "low": low.as_discs(),
                    "high": high.as_discs(),
                    "score": verdict.deep.as_discs(),
                });
                writeln!(file, "{sample}").context("cannot write the samples")?;
            }
        }
        bar.finish_and_clear();
        self.samples.as_mut().map(Write::flush).transpose().context("cannot write the samples")?;
        let percent =
            |part: usize, whole: usize| (whole > 0).then(|| 100.0 * part as f64 / whole as f64);
        Ok((percent(within, trials.len()), percent(wrong, cuts)))
    }
}

impl Row {
    fn json(&self) -> serde_json::Value {
        json!({
            "confidence": number(self.confidence.percent()),
            "within_margin": self.within_margin.map(|share| rounded(share, 2)),
            "wrong_cuts": self.wrong_cuts.map(|share| rounded(share, 2)),
            "nodes": self.grade.nodes,
            "seconds": rounded(self.grade.seconds, 6),
            "speedup": rounded(self.speedup, 2),
            "same_move": rounded(self.grade.same_move, 1),
            "mean_loss": rounded(self.grade.mean_loss, 4),
            "mean_error": rounded(self.grade.mean_error, 4),
        })
    }
}

fn print_table(rows: &[Row]) -> std::io::Result<()> {
    let header = [
        "confidence",
        "within margin",
        "wrong cuts",
        "nodes",
        "seconds",
        "speed-up",
        "same move",
        "discs lost",
        "score error",
    ];
    let mut table = table(&header);
    let share =
        |share: Option<f64>| share.map_or_else(|| "-".into(), |share| format!("{share:.1}%"));
    for Row { confidence, grade, speedup, within_margin, wrong_cuts } in rows {
        table.add_row([
            format!("{confidence}%"),
            share(*within_margin),
            share(*wrong_cuts),
            indicatif::HumanCount(grade.nodes).to_string(),
            format!("{:.3}", grade.seconds),
            format!("{speedup:.1}"),
            share(Some(grade.same_move)),
            format!("{:.3}", grade.mean_loss),
            format!("{:.3}", grade.mean_error),
        ]);
    }
    print_line(table)
}

fn recommend(rows: &[Row], allowed: f64, as_json: bool) -> std::io::Result<()> {
    let within = rows.iter().filter(|row| row.grade.mean_loss <= allowed);
    let fastest = within
        .max_by(|a, b| a.speedup.total_cmp(&b.speedup))
        .map_or(Confidence::CERTAIN, |row| row.confidence);
    if as_json {
        print_json(&json!({"max_loss": allowed, "recommended": number(fastest.percent())}))
    } else {
        print_line(format!(
            "The fastest confidence that loses at most {allowed} discs a move is {fastest}%."
        ))
    }
}

fn panels(rows: &[Row]) -> [Panel; 2] {
    let by_speed = |height: fn(&Grade) -> f64| {
        rows.iter().map(move |row| {
            Point::at(row.speedup, height(&row.grade)).labelled(format!("{}%", row.confidence))
        })
    };
    let measured =
        rows.iter().filter_map(|row| Some(Point::at(row.confidence.percent(), row.within_margin?)));
    [
        Panel {
            title: "Speed against error".into(),
            x: Axis { is_log: true, ..Axis::linear("speed-up over no pruning") },
            y: Axis::linear("discs"),
            series: vec![
                Series::line("score error", by_speed(|grade| grade.mean_error)),
                Series::line(
                    "lost by the move",
                    by_speed(|grade| grade.mean_loss).map(|point| point.labelled("")),
                ),
            ],
        },
        Panel {
            title: "Stated against measured confidence".into(),
            x: Axis::linear("stated, %"),
            y: Axis::linear("errors within the margin, %"),
            series: vec![
                Series::line("ideal", [Point::at(50.0, 50.0), Point::at(100.0, 100.0)]),
                Series::dots("measured", measured),
            ],
        },
    ]
}
