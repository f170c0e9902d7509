package io.tapscope.rts;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.NodeContext;
import io.tapscope.registry.node.Parameters;
import io.tapscope.registry.tuple.RowBuffer;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import io.tapscope.rts.sink.JournalDelivery;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import io.tapscope.rts.store.Journal;
import io.tapscope.rts.store.JournalHeader;
import io.tapscope.rts.store.LogNode;
import io.tapscope.rts.store.ResultLog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JournalDeliveryTest {
    private static final Schema SCHEMA =
            new Schema(List.of(new Column("n", Type.INT, false, Long.SIZE, Ordering.NONE)), 0);

    @Test
    void aSinkIsToldTheTimeAlsoIfItsRowsNeverPause(@TempDir Path directory) throws Exception {
        JournalHeader header = JournalHeader.of("q", "", SCHEMA, Long.MAX_VALUE);
        try (Allocator memory = new Allocator(Budget.unlimited());
                Journal journal = Journal.open(directory, header, Journal.MIN_QUOTA_BYTES)) {
            ResultLog log = new ResultLog(journal, _ -> {});
            LogNode node = new LogNode(log, SCHEMA, NodeContext.silent(memory, Parameters.NONE), () -> 0);
            RowBuffer row = new RowBuffer(SCHEMA, memory);
            List<String> calls = new ArrayList<>();
            Sink sink = new Sink() {
                @Override
                public void open(Ledger ledger) {}

                /** The next row is there before it asks. */
                @Override
                public void write(TupleBatch rows, long position, long clockNanos) {
                    calls.add("row " + position);
                    if (position < 2) {
                        node.accept(new Command.Heartbeat(position));
                        row.add();
                        node.accept(row.take());
                    } else {
                        node.accept(Command.END);
                    }
                }

                @Override
                public void advance(long clockNanos) {
                    calls.add("time " + clockNanos);
                }
            };
            JournalDelivery delivery = new JournalDelivery("test", sink, log, _ -> {});
            row.add();
            node.accept(row.take());
            delivery.start();
            JournalDelivery.endAll(List.of(delivery));
            assertThat(calls).startsWith("row 0", "time 0", "row 1", "time 1", "row 2");
        }
    }
}
