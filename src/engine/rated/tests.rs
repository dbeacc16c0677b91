use std::collections::HashSet;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::*;
use crate::board::{Game, Move, SquareSet};
use crate::engine::dial::offers_corner;

fn engine(elo: Elo, seed: u64) -> Engine {
    Engine::new(Options { elo: Some(elo), seed, ..Options::default() }).unwrap()
}

fn reply(engine: &mut Engine, position: Position, limits: Limits) -> Report {
    engine.play(position, limits, &Control::new(), |_| ())
}

fn game(engine: &mut Engine, plies: usize) -> Game {
    let mut game = Game::default();
    while game.plies().len() < plies
        && let Some(choice) = reply(engine, game.position(), Limits::default()).best_move()
    {
        game.play(choice).unwrap();
    }
    game
}

#[test]
fn the_scale_rises_from_zero_in_steps_that_are_small_enough_to_mix() {
    let ratings = Elo::rungs();
    assert_eq!(ratings[0], Elo(0));
    assert!(ratings.windows(2).all(|two| two[0] < two[1] && two[1].0 < two[0].0 + 400));
}

#[test]
fn a_rating_mixes_its_two_rungs_by_how_near_they_are() {
    let ([.., low, high], dice) = (Elo::rungs(), &mut Pcg64Mcg::seed_from_u64(1)) else { panic!() };
    let most = roll_rung(*high, dice).nodes;
    let mut share = |elo| (0..1000).filter(|_| roll_rung(elo, dice).nodes == most).count();
    assert_eq!([*low, *high].map(&mut share), [0, 1000]);
    assert!((200..300).contains(&share(Elo(low.0 + (high.0 - low.0) / 4))));
}

#[test]
fn zero_plays_every_move_equally_often_corners_too() {
    let mut random = engine(Elo(0), 1);
    let corner = "a1".parse().unwrap();
    let games = std::iter::repeat_with(|| game(&mut random, 60).plies().to_vec());
    let mut positions = games.flatten().map(|(position, _)| position);
    let position = positions.find(|it| it.playable().len() > 5 && it.play(corner).is_ok()).unwrap();
    let moves = position.legal_moves();
    let mut play = || reply(&mut random, position, Limits::default()).best_move().unwrap();
    let played = Vec::from_iter((0..400 * moves.len()).map(|_| play()));
    for choice in moves {
        let count = played.iter().filter(|&&other| other == choice).count();
        assert!((320..480).contains(&count), "{choice} {count} times");
    }
}

#[test]
fn a_player_that_looks_offers_a_corner_only_with_its_best_move() {
    let (mut player, mut chances) = (engine(Elo::rungs()[4], 1), 0);
    for _ in 0..10 {
        for &(position, _) in game(&mut player, 60).plies() {
            let report = reply(&mut player, position, Limits::default().lines(64));
            let offers = |choice| offers_corner(position, choice);
            let (played, lines) = (&report.lines[0], &report.lines);
            let Move::Place(square) = played.first_move() else { continue };
            let takes = SquareSet::CORNERS.contains(square);
            chances += lines.iter().filter(|line| offers(line.first_move())).count();
            let is_best = lines.iter().all(|line| line.score.value <= played.score.value);
            assert!(is_best || takes || !offers(played.first_move()), "{position}");
        }
    }
    assert!(chances > 50);
}

#[test]
fn games_differ_at_every_strength_and_a_seed_repeats_them() {
    for elo in [Elo(0), Elo(1000), Elo::highest()] {
        let games = || {
            let mut player = engine(elo, 7);
            [(); 4].map(|()| game(&mut player, 6).to_string())
        };
        let first = games();
        assert!(HashSet::from(first.clone()).len() > 2, "{first:?}");
        assert_eq!(first, games());
    }
}

#[test]
fn no_option_limit_or_earlier_search_changes_a_rated_move() {
    let elo = Elo::rungs()[Elo::rungs().len() - 3];
    let mut options = Options { elo: Some(elo), threads: 2, hash_mb: 1, ..Options::default() };
    [("level", "1"), ("confidence", "99")].iter().for_each(|it| options.set(it.0, it.1).unwrap());
    let (mut plain, mut other) = (engine(elo, 1), Engine::new(options).unwrap());
    for &(position, _) in game(&mut engine(Elo(500), 2), 60).plies() {
        other.search(position, Limits::default().level("6".parse().unwrap()));
        let one = reply(&mut plain, position, Limits::default());
        let two = reply(&mut other, position, Limits::default().depth(1).nodes(5));
        assert_eq!((one.lines, one.nodes), (two.lines, two.nodes));
    }
}

#[test]
fn a_solve_is_not_weakened() {
    let position = game(&mut engine(Elo(1000), 3), 50).position();
    let mut random = engine(Elo(0), 1);
    let best = random.search(position, Limits::solve()).score();
    assert!(best.is_exact() && reply(&mut random, position, Limits::solve()).score() == best);
}
