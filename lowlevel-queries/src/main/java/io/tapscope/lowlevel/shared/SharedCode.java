package io.tapscope.lowlevel.shared;

import io.tapscope.registry.kernel.ConditionCode;
import io.tapscope.registry.kernel.Grouper;
import io.tapscope.registry.kernel.SelectorCode;
import io.tapscope.registry.kernel.WindowCode;
import io.tapscope.registry.type.Schema;
import java.util.BitSet;
import java.util.List;

/**
 * What a set of low-level nodes has in common. A <em>predicate</em> is the part of a node's conditions that the
 * prefilter tests. Nodes may have the same one, and each distinct one has a bit.
 *
 * @param members one for each node
 */
public record SharedCode(
        int predicates, List<Outcomes> indexes, List<Test> tests, List<Member> members, List<Family> families) {
    /** For a node that takes every packet. */
    public static final int NO_PREDICATE = -1;

    /** A condition that no index answers, with the bits of the predicates that have it. */
    public record Test(ConditionCode code, BitSet predicates) {}

    /** The predicate stands for the node's conditions whose bits are set in {@code tested}. */
    public record Member(int predicate, long tested) {}

    /**
     * Aggregations that one table can serve.
     *
     * @param parts the smaller families to try if this one does not pay
     */
    public record Family(Shards shards, List<Recipient> recipients, List<Family> parts) {}

    /**
     * The rows of a shared table. Their columns are the second, then the {@code words} of the predicates' bits, and the
     * other keys. The first state is the count.
     */
    public record Shards(SelectorCode rows, Grouper grouper, List<Integer> words) {}

    /**
     * A node that is given rows from a shared table.
     *
     * @param sources for each of its columns, that of the shared rows; -1 for its windows
     * @param windowsNumber equal for recipients whose windows have the same edges
     */
    public record Recipient(int member, Schema schema, List<Integer> sources, WindowCode windows, int windowsNumber) {}

    int words() {
        return Math.ceilDiv(predicates, Long.SIZE);
    }
}
