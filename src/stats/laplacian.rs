//! The Laplacian `L` of a weighted graph, which is the Fisher information of a rating fit.

/// Added to the diagonal, since `L` itself is singular: shifting all ratings changes nothing.
const RIDGE: f64 = 1e-9;
/// A solve ends when its squared residual has shrunk by this much.
const TOLERANCE: f64 = 1e-12;
/// More would take minutes to factor, so each node's neighbours are then taken as known.
const MOST_FACTORED_NODES: usize = 5000;

pub(super) struct Laplacian {
    pub nodes: usize,
    pub edges: Vec<([usize; 2], f64)>,
}

impl Laplacian {
    /// An `x` with `L x = b`, by conjugate gradients with the diagonal as preconditioner.
    pub(super) fn solve(&self, b: Vec<f64>) -> Vec<f64> {
        let diagonal = self.diagonal();
        let (mut x, mut direction) = (vec![0.0; self.nodes], vec![0.0; self.nodes]);
        let (mut residual, mut last_size, mut goal) = (b, f64::INFINITY, None);
        // Exact arithmetic would need no more steps than there are nodes.
        for _ in 0..2 * self.nodes {
            let scaled = Vec::from_iter(residual.iter().zip(&diagonal).map(|(r, d)| r / d));
            let size = dot(&residual, &scaled);
            if size <= *goal.get_or_insert(size * TOLERANCE) {
                break;
            }
            direction.iter_mut().zip(scaled).for_each(|(p, z)| *p = z + size / last_size * *p);
            let image = self.times(&direction);
            let step = size / dot(&direction, &image);
            x.iter_mut().zip(&direction).for_each(|(x, p)| *x += step * p);
            residual.iter_mut().zip(image).for_each(|(r, q)| *r -= step * q);
            last_size = size;
        }
        x
    }

    /// The variance of each node's lead over the `ground`, or else over the mean, in a connected
    /// graph. It takes `n² / 2` numbers of memory and `n³ / 3` multiplications.
    ///
    /// `L + c` in every entry is invertible, and its inverse is the pseudo-inverse plus
    /// `1 / (c n²)`. So is `L` with 1 more at the ground, whose inverse is 1 too large. With the
    /// Cholesky factor `G` of either, entry `i` of the inverse's diagonal is `|G⁻¹ eᵢ|²`.
    pub(super) fn variances(&self, ground: Option<usize>) -> Vec<f64> {
        let mut diagonal = self.diagonal();
        if self.nodes > MOST_FACTORED_NODES {
            let shared = ground.map_or(0.0, |ground| 1.0 / diagonal[ground]);
            return diagonal.iter().map(|sum| shared + 1.0 / sum).collect();
        }
        let total = diagonal.iter().sum::<f64>();
        let (mut c, mut excess) = (total / (self.nodes as f64).powi(2), 1.0 / total);
        if let Some(ground) = ground {
            diagonal[ground] += 1.0;
            (c, excess) = (0.0, 1.0);
        }
        let mut rows = Vec::from_iter((0..self.nodes).map(|row| vec![c; row + 1]));
        rows.iter_mut().enumerate().for_each(|(index, row)| row[index] += diagonal[index]);
        self.edges.iter().for_each(|&([a, b], weight)| rows[a.max(b)][a.min(b)] -= weight);

        for index in 0..self.nodes {
            let (factor, rest) = rows.split_at_mut(index);
            let (pivot, row) = rest[0].split_last_mut().expect("a row has its diagonal");
            substitute(factor, row);
            *pivot = (*pivot - dot(row, row)).max(RIDGE).sqrt();
        }
        let entry = |index| {
            let mut column = vec![0.0; self.nodes - index];
            column[0] = 1.0;
            substitute(&rows, &mut column);
            (dot(&column, &column) - excess).max(0.0)
        };
        (0..self.nodes).map(entry).collect()
    }

    fn diagonal(&self) -> Vec<f64> {
        let mut sums = vec![RIDGE; self.nodes];
        for &(ends, weight) in &self.edges {
            ends.into_iter().for_each(|node| sums[node] += weight);
        }
        sums
    }

    fn times(&self, x: &[f64]) -> Vec<f64> {
        let mut product = Vec::from_iter(x.iter().map(|x| RIDGE * x));
        for &([a, b], weight) in &self.edges {
            let flow = weight * (x[a] - x[b]);
            product[a] += flow;
            product[b] -= flow;
        }
        product
    }
}

/// Replaces `v` by `G⁻¹ v`, for a lower triangle `G`. Only the end of `v` is given; the rest is 0.
fn substitute(triangle: &[Vec<f64>], end: &mut [f64]) {
    let start = triangle.len() - end.len();
    for (index, row) in triangle[start..].iter().enumerate() {
        let row = &row[start..];
        end[index] = (end[index] - dot(&row[..index], &end[..index])) / row[index];
    }
}

/// It keeps eight sums, since the compiler may not reorder one into vector code.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_three_has_the_textbook_answers() {
        let path = Laplacian { nodes: 3, edges: vec![([0, 1], 1.0), ([2, 1], 1.0)] };
        let x = path.solve(vec![1.0, 0.0, -1.0]);
        assert!((x[0] - x[1] - 1.0).abs() < 1e-6 && (x[1] - x[2] - 1.0).abs() < 1e-6, "{x:?}");
        let ninths = path.variances(None).into_iter().map(|entry| (9e3 * entry).round());
        assert!(ninths.eq([5e3, 2e3, 5e3]));
        assert!(path.variances(Some(0)).iter().map(|it| (1e3 * it).round()).eq([0.0, 1e3, 2e3]));
    }
}
