package io.tapscope.offload.generate;

import static io.tapscope.offload.bpf.Opcodes.ABOVE;
import static io.tapscope.offload.bpf.Opcodes.ABOVE_OR_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.ADD;
import static io.tapscope.offload.bpf.Opcodes.AND;
import static io.tapscope.offload.bpf.Opcodes.EQUAL;
import static io.tapscope.offload.bpf.Opcodes.MULTIPLY;
import static io.tapscope.offload.bpf.Opcodes.NOT_EQUAL;
import static io.tapscope.offload.bpf.Opcodes.OR;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_LEFT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT;
import static io.tapscope.offload.bpf.Opcodes.SHIFT_RIGHT_SIGNED;
import static io.tapscope.offload.bpf.Opcodes.SUBTRACT;
import static io.tapscope.offload.bpf.Opcodes.XOR;
import static io.tapscope.offload.bpf.Register.R0;
import static io.tapscope.offload.bpf.Register.R1;
import static io.tapscope.offload.bpf.Register.R2;
import static io.tapscope.offload.bpf.Register.R3;
import static io.tapscope.offload.bpf.Register.R4;
import static io.tapscope.offload.bpf.Register.R6;

import io.tapscope.codegen.plan.Merge;
import io.tapscope.codegen.plan.Operator;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Operand;
import io.tapscope.offload.split.Grouping;
import io.tapscope.registry.tuple.Lane;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts a packet in one table, in two steps. The first computes its row and finds its group, and can still give the
 * packet to the host. The second cannot fail. So a packet is counted by all tables or by none.
 */
final class TableCode {
    private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;

    /** Secret, so that a sender cannot crowd a group out of its few places and onto the host. */
    private static final long SEED = ThreadLocalRandom.current().nextLong();

    private final Assembler out;
    private final Scratch scratch;
    private final Table table;
    private final Grouping grouping;
    private final Layout layout;
    private final Operand.Word row;
    /** The offset of the group in its part, or 0 if the packet has none. */
    private final Operand.Word group;
    /** The offset of that part in the table. */
    private final Operand.Word part;

    TableCode(Assembler out, Scratch scratch, Table table) {
        this.out = out;
        this.scratch = scratch;
        this.table = table;
        grouping = table.grouping();
        layout = new Layout(grouping.schema());
        row = scratch.keep(layout.rowBytes());
        group = scratch.keepWord();
        part = scratch.keepWord();
    }

    void find(ExpressionCode expressions, FrameCode frame, int processors, Label toHost) {
        Label done = new Label();
        if (!table.piece().conditions().isEmpty()) {
            out.store(group, Operand.of(0));
            expressions.require(table.piece().conditions(), done);
        }
        computeRow(expressions);
        out.move(R2, frame.processor)
                .jumpIf(R2, ABOVE_OR_EQUAL, processors, toHost)
                .apply(ADD, R2, R2);
        out.point(R1, MapLayout.HALVES + table.number())
                .load(R1, 1, R1.at(0))
                .apply(AND, R1, 1)
                .apply(ADD, R2, R1);
        out.apply(MULTIPLY, R2, table.partBytes())
                .store(part, R2)
                .point(R1, table.offset())
                .apply(ADD, R1, R2);
        hash();
        search(done, toHost);
        out.bind(done);
    }

    void merge(int processors) {
        Label done = new Label();
        out.move(R2, group);
        if (!table.piece().conditions().isEmpty()) {
            out.jumpIf(R2, EQUAL, 0, done);
        }
        // The verifier has forgotten that this lies within the table.
        out.apply(ADD, R2, part).jumpIf(R2, ABOVE, 2L * processors * table.partBytes() - layout.rowBytes(), done);
        out.point(R3, table.offset()).apply(ADD, R3, R2);
        grouping.merges().forEach(this::mergeState);
        out.bind(done);
    }

    /** A word that holds just one lane that is never NULL needs no clearing. */
    private void computeRow(ExpressionCode expressions) {
        List<Integer> computed = IntStream.range(0, grouping.values().size())
                .filter(column -> column != grouping.packetsColumn())
                .boxed()
                .toList();
        Set<Integer> cleared = new HashSet<>();
        for (int column : computed) {
            Slot slot = layout.slot(column);
            Stream.concat(slot.lanes().stream(), Stream.ofNullable(slot.presence()))
                    .filter(lane -> (lane.bits() < Long.SIZE || slot.presence() != null) && cleared.add(lane.offset()))
                    .forEach(lane -> out.store(row.plus(lane.offset()), Operand.of(0)));
        }
        for (int column : computed) {
            Slot slot = layout.slot(column);
            Label isNull = new Label();
            List<Operand> lanes = expressions.lanes(grouping.values().get(column), isNull);
            for (int lane = 0; lane < lanes.size(); lane++) {
                write(row, slot.lane(lane), lanes.get(lane));
            }
            if (slot.presence() != null && slot.type().lanes() == 1) {
                write(row, slot.presence(), Operand.of(1));
            }
            out.bind(isNull);
            scratch.release();
        }
    }

    /** Leaves the tag in R0, and in R2 a pointer to the first entry to look at, less {@link Table#INDEX}. */
    private void hash() {
        out.move(R3, Operand.of(GOLDEN_RATIO)).move(R0, Operand.of(SEED));
        for (int offset = 0; offset < layout.keyBytes(); offset += Long.BYTES) {
            // After one multiplication, the next word could cancel a change of the top bit under any seed.
            out.apply(XOR, R0, row.plus(offset)).apply(MULTIPLY, R0, R3);
            out.move(R2, R0).apply(SHIFT_RIGHT, R2, 32).apply(XOR, R0, R2).apply(MULTIPLY, R0, R3);
        }
        out.move(R3, R0).apply(SHIFT_RIGHT, R3, Long.SIZE - table.indexBits());
        out.apply(SHIFT_LEFT, R3, 2).move(R2, R1).apply(ADD, R2, R3);
        out.apply(SHIFT_RIGHT, R0, 12).apply(AND, R0, Table.TAG_MASK);
    }

    private void search(Label found, Label toHost) {
        Label probe = new Label();
        Label next = new Label();
        Label vacant = new Label();
        out.move(R6, Operand.of(Table.PROBES)).bind(probe).load(R3, Integer.BYTES, R2.at(Table.INDEX));
        out.jumpIf(R3, EQUAL, 0, vacant).apply(XOR, R3, R0).apply(SUBTRACT, R3, 1);
        out.jumpIf(R3, ABOVE_OR_EQUAL, table.rows(), next);
        pointAtGroup();
        for (int offset = 0; offset < layout.keyBytes(); offset += Long.BYTES) {
            out.jumpIf(R3.at(offset), NOT_EQUAL, row.plus(offset), next);
        }
        out.jump(found)
                .bind(next)
                .apply(ADD, R2, Integer.BYTES)
                .apply(SUBTRACT, R6, 1)
                .jumpIf(R6, NOT_EQUAL, 0, probe);
        out.jump(toHost).bind(vacant).move(R3, R1.at(0)).jumpIf(R3, ABOVE_OR_EQUAL, table.rows(), toHost);
        out.move(R4, R3)
                .apply(ADD, R4, 1)
                .store(R1.at(0), R4)
                .apply(OR, R4, R0)
                .store(R2.at(Table.INDEX), Integer.BYTES, R4);
        pointAtGroup();
        for (int offset = 0; offset < layout.rowBytes(); offset += Long.BYTES) {
            out.store(R3.at(offset), offset < layout.keyBytes() ? row.plus(offset) : Operand.of(0));
        }
    }

    /** Turns the number of a row, in R3, into a pointer to it. */
    private void pointAtGroup() {
        out.apply(MULTIPLY, R3, layout.rowBytes())
                .apply(ADD, R3, table.firstRow())
                .store(group, R3)
                .apply(ADD, R3, R1);
    }

    /** The group is at R3. The lanes of a NULL are zero, which is the right start for a sum, an OR and an XOR. */
    private void mergeState(int column, Merge merge) {
        Slot slot = layout.slot(column);
        Lane presence = slot.presence();
        Operand.Word held = R3.at(slot.lane(0).offset());
        Operand added = column == grouping.packetsColumn()
                ? Operand.of(1)
                : row.plus(slot.lane(0).offset());
        Label take = new Label();
        Label done = new Label();
        if (presence != null) {
            readPresence(row, presence).jumpIf(R1, EQUAL, 0, done);
        }
        if (merge == Merge.MIN || merge == Merge.MAX || merge == Merge.AND) {
            readPresence(
                    R3.at(0),
                    presence == null ? layout.slot(grouping.packetsColumn()).lane(0) : presence);
            out.move(R0, added).jumpIf(R1, EQUAL, 0, take);
        } else {
            out.move(R0, added);
        }
        switch (merge) {
            case MIN -> out.jumpIf(R0, FunctionCode.test(Operator.AT_LEAST, slot.type()), held, done);
            case MAX -> out.jumpIf(R0, FunctionCode.test(Operator.AT_MOST, slot.type()), held, done);
            case AND -> out.apply(AND, R0, held);
            case OR -> out.apply(OR, R0, held);
            case XOR -> out.apply(XOR, R0, held);
            case NARROW_SUM ->
                // An overflow gives -1, which then stays.
                out.move(R1, held)
                        .apply(ADD, R0, R1)
                        .apply(OR, R1, R0)
                        .apply(SHIFT_RIGHT_SIGNED, R1, 63)
                        .apply(OR, R0, R1);
            case WIDE_SUM -> addWide(held, layout.slot(column + 1));
            default -> out.apply(ADD, R0, held);
        }
        out.bind(take).store(held, R0);
        if (presence != null) {
            write(R3.at(0), presence, Operand.of(1));
        }
        out.bind(done);
    }

    private void addWide(Operand.Word low, Slot high) {
        Label carried = new Label();
        int offset = high.lane(0).offset();
        out.move(R1, row.plus(offset))
                .apply(ADD, R0, low)
                .jumpIf(R0, ABOVE_OR_EQUAL, low, carried)
                .apply(ADD, R1, 1);
        out.bind(carried).apply(ADD, R1, R3.at(offset)).store(R3.at(offset), R1);
        if (high.presence() != null) {
            write(R3.at(0), high.presence(), Operand.of(1));
        }
    }

    /** Into R1, where it is 0 for NULL. */
    private Assembler readPresence(Operand.Word of, Lane presence) {
        return out.move(R1, of.plus(presence.offset())).apply(AND, R1, presence.mask() << presence.shift());
    }

    /** Into a lane that is zero, or has the same value. */
    private void write(Operand.Word to, Lane lane, Operand value) {
        Operand.Word word = to.plus(lane.offset());
        if (lane.bits() == Long.SIZE) {
            out.store(word, value);
            return;
        }
        out.move(R1, value);
        if (lane.shift() > 0) {
            out.apply(SHIFT_LEFT, R1, lane.shift());
        }
        out.apply(OR, R1, word).store(word, R1);
    }
}
