package io.tapscope.registry.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.node.Node;
import io.tapscope.registry.tuple.Batch;
import io.tapscope.registry.tuple.Layout;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.registry.type.Column;
import io.tapscope.registry.type.Ordering;
import io.tapscope.registry.type.Schema;
import io.tapscope.registry.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nodes of known cost, under a clock that only they move. */
class SchedulerTest {
    private static final Schema SCHEMA =
            new Schema(List.of(new Column("x", Type.INT, false, Long.SIZE, Ordering.NONE)), 0);
    private static final long MILLISECOND = 1_000_000;

    private final Allocator memory = new Allocator(Budget.unlimited());
    private final long rows = memory.allocate(Batch.CAPACITY * Long.BYTES);
    private final List<String> log = new ArrayList<>();
    private long now;
    private final Scheduler scheduler = new Scheduler(() -> now);
    private long longestWait;

    @AfterEach
    void free() {
        scheduler.close();
        memory.close();
    }

    @Test
    void aSelectiveStepRunsThroughABurstBeforeTheCostlyOneBehindIt() {
        Inbox costly = node("costly", 2000, 0, null);
        Inbox selective = first(node("selective", 100, 4, costly));
        train(selective);
        for (int i = 0; i < 20; i++) {
            send(selective);
        }
        long burstBytes = scheduler.memory.usedBytes();
        while (log.size() < 20) {
            scheduler.work();
        }
        // First in, first out would have freed one batch of the twenty by now.
        assertThat(log.subList(0, 20)).containsOnly("selective");
        assertThat(scheduler.memory.usedBytes()).isLessThan(burstBytes / 20);
        scheduler.drain();
        assertThat(log).hasSize(40);
        assertThat(scheduler.memory.usedBytes()).isZero();
    }

    @Test
    void aStepThatFreesNothingIsRankedTogetherWithTheOneThatDoes() {
        Inbox passing = first(node("passing", 100, Batch.CAPACITY, node("aggregate", 100, 0, null)));
        Inbox slower = first(node("slower", 300, 0, null));
        train(passing, slower);
        send(slower);
        send(passing);
        send(passing);
        finish();
        assertThat(log).containsExactly("passing", "aggregate", "passing", "aggregate", "slower");
    }

    @Test
    void nothingWaitsBeyondTheBoundWhileASteeperNodeAlwaysHasWork() {
        Inbox steep = first(node("steep", 1000, 0, null));
        Inbox flat = first(node("flat", 5000, 0, null));
        train(steep, flat);
        send(flat);
        send(steep);
        for (int turn = 0; turn < 1000 && !log.contains("flat"); turn++) {
            send(steep);
            scheduler.work();
        }
        assertThat(log.indexOf("flat")).isGreaterThan(100);
        assertThat(longestWait).isBetween(Scheduler.LONGEST_WAIT_NANOS, Scheduler.LONGEST_WAIT_NANOS + MILLISECOND);
    }

    @Test
    void theQueuesAreBoundedAndKeepTheOrderOfRowsAndCommands() {
        Inbox slow = first(node("rows", 100, 0, null));
        train(slow);
        for (int i = 0; i < 20_000; i++) {
            send(slow);
            slow.accept(new Command.Heartbeat(i));
            assertThat(scheduler.memory.usedBytes()).isLessThan(Scheduler.MOST_QUEUED_BYTES + 4096);
        }
        finish();
        assertThat(log)
                .isEqualTo(IntStream.range(0, 20_000)
                        .boxed()
                        .flatMap(i -> Stream.of("rows", "beat " + i))
                        .toList());
    }

    /** Lets the scheduler measure the nodes while it keeps up, and then tells it of a backlog. */
    private void train(Inbox... firsts) {
        Stream.of(firsts).forEach(this::send);
        assertThat(scheduler.isIdle()).isTrue();
        now += 100 * MILLISECOND;
        scheduler.expect(true);
        log.clear();
    }

    private void finish() {
        while (!scheduler.isIdle()) {
            scheduler.work();
        }
    }

    private void send(Inbox inbox) {
        inbox.accept(batchOf(Batch.CAPACITY));
    }

    private TupleBatch batchOf(int size) {
        return new TupleBatch(new Layout(SCHEMA)).wrap(rows, size);
    }

    private Inbox first(Inbox inbox) {
        scheduler.add(inbox, null);
        return inbox;
    }

    private Inbox node(String name, long microsPerBatch, int rowsOut, Inbox reader) {
        Node<TupleBatch> node = new Node<>() {
            @Override
            public void accept(TupleBatch batch) {
                longestWait = Math.max(
                        longestWait,
                        scheduler.running() == null
                                ? 0
                                : now - scheduler.running().originNanos());
                log.add(name);
                now += microsPerBatch * 1000;
                if (reader != null) {
                    reader.accept(batchOf(rowsOut));
                }
            }

            @Override
            public void accept(Command command) {
                log.add("beat " + ((Command.Heartbeat) command).clockNanos());
            }
        };
        Inbox inbox = new Inbox(scheduler, node, List.of(SCHEMA), () -> new Inbox.Stamp(now, 0));
        if (reader != null) {
            scheduler.add(reader, inbox);
        }
        return inbox;
    }
}
