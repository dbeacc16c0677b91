//! Which players are linked by their results.

/// For each of `nodes`, the number of its strongly connected component under the directed `edges`.
/// This is Kosaraju's algorithm, without recursion.
pub(super) fn components(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Vec<usize> {
    let (mut forward, mut backward) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for [from, to] in edges {
        forward[from].push(to);
        backward[to].push(from);
    }

    let (mut finished, mut seen) = (Vec::new(), vec![false; nodes]);
    for root in 0..nodes {
        let mut path = Vec::from_iter((!seen[root]).then_some(root));
        while let Some(&node) = path.last() {
            seen[node] = true;
            match forward[node].pop() {
                Some(next) if seen[next] => {}
                Some(next) => path.push(next),
                None => finished.extend(path.pop()),
            }
        }
    }

    let (mut numbers, mut count) = (vec![None; nodes], 0);
    for root in finished.into_iter().rev() {
        let (mut open, is_new) = (vec![root], numbers[root].is_none());
        while let Some(node) = open.pop() {
            numbers[node].get_or_insert(count);
            open.append(&mut backward[node]);
        }
        count += usize::from(is_new);
    }
    numbers.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_way_there_and_back_joins_two_nodes() {
        let edges = [[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 3], [5, 0]];
        let found = components(7, edges.into_iter());
        let first_with = |number| found.iter().position(|&other| other == number).unwrap();
        assert!(found.iter().copied().map(first_with).eq([0, 0, 0, 3, 3, 5, 6]), "{found:?}");
    }
}
