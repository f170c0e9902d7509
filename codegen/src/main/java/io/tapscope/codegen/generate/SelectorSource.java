package io.tapscope.codegen.generate;

import io.tapscope.codegen.plan.Expr;
import io.tapscope.codegen.plan.Exprs;
import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.kernel.Condition;
import io.tapscope.registry.kernel.Selector;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.Slot;
import io.tapscope.registry.type.Schema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the members of a {@link Condition}, which narrows a selection, or of a {@link Selector}, which writes rows.
 */
final class SelectorSource {
    /** The JIT compiler refuses methods of over 8,000 bytes, so a wide row is written by several loops. */
    private static final int COLUMNS_PER_LOOP = 12;
    /** Compiling a method takes memory by the square of its size, so large columns get fewer neighbours. */
    private static final int PARTS_PER_LOOP = 400;

    private final Code out;
    private final @Nullable Layout input;

    private final ConstantPool pool;
    private final String batchType;

    /** With no {@code input} schema it reads packets. */
    SelectorSource(Code out, @Nullable Schema input, ConstantPool pool) {
        this.out = out;
        this.input = input == null ? null : new Layout(input);

        this.pool = pool;
        batchType = input == null ? "PacketBatch" : "TupleBatch";
    }

    void projections(Operation.Select select, Layout output) {
        String arguments = "((" + batchType + ") batch, selection, count, e";

        out.open("public void project(Batch batch, int[] selection, int count, Evaluation e, long out)");
        for (int projection = 0; projection < select.projections().size(); projection++) {
            String rows = projection == 0 ? "out" : "out + count * " + projection * output.rowBytes() + "L";
            List<Expr> values = select.projections().get(projection);
            for (int first = 0; first < values.size(); first = endOfLoop(values, first)) {
                out.line("project" + projection + "_" + first + arguments + ", " + rows + ");");
            }
        }
        out.close();

        for (int projection = 0; projection < select.projections().size(); projection++) {
            projection("project" + projection + "_", select.projections().get(projection), output);
        }
    }

    void condition(Expr condition) {
        out.open("public int filter(Batch batch, int[] selection, int count, Evaluation e)");
        out.line(batchType + " in = (" + batchType + ") batch;");
        out.line("int kept = 0;");
        loop((code, body) -> {
            String passes = code.of(condition).isTrue();
            body.line("selection[kept] = i;");
            body.line("kept += (int) " + passes + ";");
        });
        out.line("return kept;");
        out.close();
    }

    private void projection(String method, List<Expr> values, Layout output) {
        Set<Integer> writtenWords = new HashSet<>();
        for (int first = 0; first < values.size(); first = endOfLoop(values, first)) {
            int end = endOfLoop(values, first);
            List<Expr> part = values.subList(first, end);
            List<Slot> slots =
                    IntStream.range(first, end).mapToObj(output::slot).toList();
            out.open("private static void " + method + first + "(" + batchType
                    + " in, int[] selection, int count, Evaluation e, long out)");
            loop((code, body) -> {
                RowCode.store(body, "out", slots, code.all(part), writtenWords::contains);
                body.line("out += " + output.rowBytes() + "L;");
            });
            out.close();
            for (Slot slot : slots) {
                slot.lanes().forEach(lane -> writtenWords.add(lane.offset()));
                if (slot.presence() != null) {
                    writtenWords.add(slot.presence().offset());
                }
            }
        }
    }

    private static int endOfLoop(List<Expr> values, int first) {
        int end = Math.min(values.size(), first + COLUMNS_PER_LOOP);
        int parts = 0;
        for (int column = first; column < end; column++) {
            parts += Exprs.parts(values.get(column)).size();
            if (column > first && parts > PARTS_PER_LOOP) {
                return column;
            }
        }
        return end;
    }

    private void loop(BiConsumer<ExpressionCode, Code> writeBody) {
        Code before = new Code(2, "c");
        Code body = new Code(3, "v");
        body.line("int i = selection[n];");
        if (input != null) {
            body.line("long row = in.row(i);");
        }
        writeBody.accept(new ExpressionCode(before, body, input, pool), body);
        out.append(before);
        out.open("for (int n = 0; n < count; n++)");
        out.append(body);
        out.close();
    }
}
