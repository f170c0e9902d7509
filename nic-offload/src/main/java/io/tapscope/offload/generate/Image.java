package io.tapscope.offload.generate;

import io.tapscope.capture.format.RecordReader;
import io.tapscope.capture.live.LiveSource;
import io.tapscope.codegen.plan.Expr;
import io.tapscope.offload.bpf.Assembler;
import io.tapscope.offload.bpf.Assembler.Label;
import io.tapscope.offload.bpf.Program;
import io.tapscope.offload.split.Piece;
import java.util.List;
import java.util.Map;

/**
 * A program, and what the host must know to run it.
 *
 * @param parameters the offset of each in the map
 */
public record Image(Program program, int revision, List<Table> tables, Map<Expr.Parameter, Integer> parameters) {
    /**
     * Writes the program for some pieces, of which those that aggregate have these tables. A packet that any piece
     * leaves to the host goes there untouched, and the host counts it for all queries.
     *
     * @throws NoRoomException if it does not fit the target
     */
    public static Image of(Target target, List<Piece> pieces, List<Table> tables, boolean wholeFrames, int revision) {
        Assembler out = new Assembler();
        Scratch scratch = new Scratch();
        FrameCode frame = new FrameCode(out, scratch, target.hook());
        Label toHost = new Label();
        ExpressionCode expressions = new ExpressionCode(out, scratch, frame, toHost);
        frame.enter(target.processors());
        if (!target.filter().isEmpty()) {
            new FilterCode(out, scratch, frame).write(target.filter());
        }
        frame.readClock(revision);
        frame.decode();
        for (Piece piece : pieces) {
            if (piece.grouping() == null) {
                Label unwanted = new Label();
                expressions.require(piece.conditions(), unwanted);
                out.jump(toHost).bind(unwanted);
            }
        }
        List<TableCode> codes =
                tables.stream().map(table -> new TableCode(out, scratch, table)).toList();
        // The largest table comes first, so that the work on the others hides its cache misses.
        codes.reversed().forEach(code -> code.find(expressions, frame, target.processors(), toHost));
        codes.forEach(code -> code.merge(target.processors()));
        if (target.hook() == Hook.XDP) {
            out.exit(Hook.XDP_DROP)
                    .bind(frame.rejected)
                    .bind(toHost)
                    .bind(frame.undecoded)
                    .exit(Hook.XDP_PASS);
        } else {
            out.bind(frame.rejected).exit(0).bind(toHost);
            out.exit(wholeFrames ? RecordReader.MAX_PACKET_BYTES : LiveSource.HEADER_BYTES);
            out.bind(frame.undecoded).exit(RecordReader.MAX_PACKET_BYTES);
        }
        Program program = out.assemble();
        if (program.size() > target.mostInstructions()) {
            throw new NoRoomException("more than " + target.mostInstructions() + " instructions");
        }
        return new Image(program, revision, tables, expressions.parameters());
    }
}
