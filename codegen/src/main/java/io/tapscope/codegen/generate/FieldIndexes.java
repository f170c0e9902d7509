package io.tapscope.codegen.generate;

import io.tapscope.capture.field.Field;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.share.Ranges;
import io.tapscope.lowlevel.shared.FieldIndex;
import io.tapscope.lowlevel.shared.Outcomes;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.type.IpAddress;
import io.tapscope.registry.type.Type;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Builds the indexes of fields from the conditions on them. */
final class FieldIndexes {
    private static final BigInteger FIRST_V4 = Ranges.numberOf(new IpAddress(IpAddress.V4, 0, 0));
    private static final BigInteger FIRST_V6 = Ranges.numberOf(new IpAddress(IpAddress.V6, 0, 0));

    /** Their bits stay in the processor's first cache. */
    private static final int MOST_COMBINATIONS = 1024;

    private FieldIndexes() {}

    static List<Outcomes> of(Map<Field, Map<Expr, BitSet>> conditions, int words, Parameters parameters) {
        List<Outcomes> single = new ArrayList<>();
        conditions.forEach((field, own) -> single.add(of(field, own, words, parameters)));
        single.sort(Comparator.comparingInt(Outcomes::combinations));
        List<Outcomes> combined = new ArrayList<>();
        for (Outcomes next : single) {
            boolean fits = !combined.isEmpty()
                    && (long) combined.getLast().combinations() * next.combinations() <= MOST_COMBINATIONS;
            combined.add(fits ? combined.removeLast().times(next) : next);
        }
        return combined;
    }

    /** Each condition comes with the predicates that have it. */
    private static Outcomes of(Field field, Map<Expr, BitSet> conditions, int words, Parameters parameters) {
        boolean isAddress = field.column().type() == Type.IP;
        List<Ranges> ranges = conditions.keySet().stream()
                .map(condition -> Ranges.of(condition, fixed -> ParameterValues.valueOf(fixed, parameters)))
                .toList();
        NavigableSet<BigInteger> all =
                new TreeSet<>(isAddress ? List.of(FIRST_V4, FIRST_V6) : List.of(BigInteger.ZERO));
        ranges.forEach(each ->
                each.edges().stream().filter(edge -> isValue(edge, isAddress)).forEach(all::add));
        List<BigInteger> starts = Exprs.concat(List.of(Ranges.NULL), List.copyOf(all));
        long[][] allowed = new long[words][starts.size()];
        Arrays.stream(allowed).forEach(word -> Arrays.fill(word, -1L));
        Iterator<Ranges> next = ranges.iterator();
        conditions.values().forEach(predicates -> ruleOut(next.next(), predicates.toLongArray(), starts, allowed));
        return new Outcomes(
                List.of(new FieldIndex(
                        field, all.stream().map(cut -> cutOf(cut, isAddress)).toList())),
                List.of(allowed));
    }

    /** Clears the predicates' bits in the classes between one range and the next. */
    private static void ruleOut(Ranges ranges, long[] predicates, List<BigInteger> starts, long[][] allowed) {
        List<BigInteger> edges = ranges.edges();
        for (int i = 0; i <= edges.size(); i += 2) {
            int from = i == 0 ? 0 : firstFrom(edges.get(i - 1), starts);
            int to = i == edges.size() ? starts.size() : firstFrom(edges.get(i), starts);
            for (int word = 0; word < predicates.length; word++) {
                for (int place = from; predicates[word] != 0 && place < to; place++) {
                    allowed[word][place] &= ~predicates[word];
                }
            }
        }
    }

    private static int firstFrom(BigInteger edge, List<BigInteger> starts) {
        int found = Collections.binarySearch(starts, edge);
        return found >= 0 ? found : -found - 1;
    }

    /** An edge can lie past the last value of its kind. */
    private static boolean isValue(BigInteger edge, boolean isAddress) {
        return isAddress
                ? isWithin(edge, FIRST_V4, Integer.SIZE) || isWithin(edge, FIRST_V6, 2 * Long.SIZE)
                : isWithin(edge, BigInteger.ZERO, Long.SIZE - 1);
    }

    private static boolean isWithin(BigInteger value, BigInteger first, int bits) {
        return value.compareTo(first) >= 0 && value.subtract(first).bitLength() <= bits;
    }

    private static IpAddress cutOf(BigInteger cut, boolean isAddress) {
        return new IpAddress(
                isAddress ? cut.shiftRight(2 * Long.SIZE).longValue() : IpAddress.V4,
                cut.shiftRight(Long.SIZE).longValue(),
                cut.longValue());
    }
}
