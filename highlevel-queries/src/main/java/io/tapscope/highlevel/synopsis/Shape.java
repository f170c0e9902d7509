package io.tapscope.highlevel.synopsis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways to sum up the cells of a {@link Grid} in a few rows. */
@SuppressWarnings("ImmutableEnumChecker") // The lists cannot be modified.
enum Shape {
    EQUAL_WIDTH("total", "low", "high"),
    /** The buckets in which the cells differ least from their mean, in squares (Jagadish and others, 1998). */
    V_OPTIMAL("total", "low", "high"),
    /** The whole, and the Haar coefficients that take most from the squared error. */
    WAVELET("difference", "low", "middle", "high");

    final String amount;
    final List<String> edges;

    /** Its edges are numbers of cells. */
    record Piece(List<Integer> edges, long amount) {}

    Shape(String amount, String... edges) {
        this.amount = amount;
        this.edges = List.of(edges);
    }

    List<Piece> cut(long[] cells, int most) {
        long[] sums = new long[2 * cells.length + 1];
        for (int i = 1; i < sums.length; i++) {
            sums[i] = sums[i - 1] + (i <= cells.length ? cells[i - 1] : 0);
        }
        return switch (this) {
            case EQUAL_WIDTH -> {
                int width = Math.ceilDiv(cells.length, most);
                yield IntStream.iterate(0, low -> low < cells.length, low -> low + width)
                        .mapToObj(low -> bucket(sums, low, low + width))
                        .toList();
            }
            case V_OPTIMAL -> optimal(sums, cells.length, Math.min(most, cells.length));
            case WAVELET -> wavelet(sums, Integer.highestOneBit(2 * cells.length - 1), most);
        };
    }

    /** The squares of the cells are the same for any cut, so the best has the greatest squares of the means. */
    private static List<Piece> optimal(long[] sums, int cells, int buckets) {
        double[] best = new double[cells + 1];
        Arrays.fill(best, 1, best.length, Double.NEGATIVE_INFINITY);
        int[][] lastStart = new int[buckets][cells + 1];
        for (int bucket = 0; bucket < buckets; bucket++) {
            for (int end = cells; end >= 0; end--) {
                best[end] = Double.NEGATIVE_INFINITY;
                for (int start = bucket; start < end; start++) {
                    double total = (double) (sums[end] - sums[start]);
                    double value = best[start] + total * total / (end - start);
                    if (value > best[end]) {
                        best[end] = value;
                        lastStart[bucket][end] = start;
                    }
                }
            }
        }
        List<Piece> pieces = new ArrayList<>();
        for (int bucket = buckets - 1, end = cells; bucket >= 0; end = lastStart[bucket--][end]) {
            pieces.add(bucket(sums, lastStart[bucket][end], end));
        }
        return pieces.reversed();
    }

    private static List<Piece> wavelet(long[] sums, int cells, int most) {
        List<Piece> details = new ArrayList<>();
        for (int width = cells; width > 1; width /= 2) {
            for (int low = 0; low < cells; low += width) {
                int middle = low + width / 2;
                details.add(
                        new Piece(List.of(low, middle, low + width), 2 * sums[middle] - sums[low] - sums[low + width]));
            }
        }
        return Stream.concat(
                        Stream.of(new Piece(List.of(0, cells, cells), sums[cells])),
                        details.stream()
                                .filter(detail -> detail.amount != 0)
                                .sorted(Comparator.comparingDouble(Shape::energy)
                                        .reversed()))
                .limit(most)
                .toList();
    }

    private static double energy(Piece detail) {
        return (double) detail.amount * detail.amount / (detail.edges.getLast() - detail.edges.getFirst());
    }

    private static Piece bucket(long[] sums, int low, int high) {
        return new Piece(List.of(low, high), sums[high] - sums[low]);
    }
}
