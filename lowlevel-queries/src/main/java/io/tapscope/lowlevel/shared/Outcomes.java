package io.tapscope.lowlevel.shared;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The predicates that each combination of the classes of some fields allows. Fields with few classes are combined, so
 * that one look-up serves them all.
 *
 * @param allowed for each word of predicates, its bits in each combination; the last field's class varies fastest
 */
public record Outcomes(List<FieldIndex> fields, List<long[]> allowed) {
    public int combinations() {
        return allowed.getFirst().length;
    }

    public Outcomes times(Outcomes other) {
        List<long[]> product = new ArrayList<>();
        for (int word = 0; word < allowed.size(); word++) {
            long[] own = allowed.get(word);
            long[] others = other.allowed.get(word);
            long[] both = new long[own.length * others.length];
            Arrays.setAll(both, i -> own[i / others.length] & others[i % others.length]);
            product.add(both);
        }
        return new Outcomes(
                Stream.concat(fields.stream(), other.fields.stream()).toList(), product);
    }
}
