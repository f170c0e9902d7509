package io.tapscope.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.cluster.merge.Completeness;
import io.tapscope.cluster.merge.Divider;
import io.tapscope.cluster.merge.Gate;
import io.tapscope.cluster.merge.Partitions;
import io.tapscope.cluster.merge.Result;
import io.tapscope.codegen.parse.Script;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.cluster.Message;
import io.tapscope.registry.cluster.MessageFormat;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.tuple.RowView;
import io.tapscope.registry.tuple.TupleBatch;
import io.tapscope.rts.Distributed;
import io.tapscope.rts.Queries;
import io.tapscope.rts.Settings;
import io.tapscope.rts.Source;
import io.tapscope.rts.Tapscope;
import io.tapscope.rts.sink.Ledger;
import io.tapscope.rts.sink.Sink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/** The steps of one pass of the job without Flink, over topics in memory, so that a test decides what happens when. */
final class Simulation implements Gate.Outlet, AutoCloseable {
    private static final int PARTITIONS = 5;

    final List<List<byte[]>> fromTaps = new ArrayList<>();
    final List<Queue<Message>> toTaps = new ArrayList<>();
    final List<Result> results = new ArrayList<>();
    long nowMillis = 1;

    private final Distributed query;
    private final List<String> names;
    private final long waitMillis;
    private final Divider divider;
    private final Budget budget;
    private final List<Partitions> tasks = new ArrayList<>();
    private Checkpoint checkpoint;
    private int[] offsets;
    private Gate gate;
    private Partitions last;
    private Completeness completeness;

    private record Checkpoint(
            int[] offsets,
            int results,
            byte[] gate,
            byte[] common,
            List<List<byte[]>> partitions,
            byte[] lastCommon,
            List<byte[]> last,
            byte[] completeness) {}

    Simulation(Distributed query, int taps, long waitMillis, Budget budget) {
        this.query = query;
        this.waitMillis = waitMillis;
        this.budget = budget;
        names = IntStream.range(0, taps)
                .mapToObj(tap -> String.valueOf((char) ('a' + tap)))
                .toList();
        names.forEach(_ -> {
            fromTaps.add(new ArrayList<>());
            toTaps.add(new ArrayDeque<>());
        });
        divider = new Divider(query.plan(), PARTITIONS);
        checkpoint = new Checkpoint(
                new int[taps], 0, null, null, Collections.nCopies(PARTITIONS, List.of()), null, List.of(), null);
        restart(2);
    }

    static Distributed distribute(String gsql) {
        return new Queries().add(List.of(Script.of(gsql)), Map.of()).getLast().distribute();
    }

    /** The messages of a tap that replays a capture. */
    static List<Message> replay(String gsql, Map<String, String> values, Source capture, Settings settings)
            throws IOException {
        List<Message> messages = new ArrayList<>();
        try (Tapscope tapscope = Tapscope.open(capture, settings)) {
            tapscope.add(gsql, values).addSink("cluster");
            tapscope.deliverWith(sinkInto(messages), _ -> {});
            tapscope.run();
        }
        return messages;
    }

    /** Makes every sink one of a cluster. */
    static Sink.Factory sinkInto(List<Message> messages) {
        return new Sink.Factory() {
            @Override
            public Sink make(String text, Sink.Subject subject) {
                RowView row = new RowView(subject.schema());
                return new Sink() {
                    @Override
                    public void open(Ledger ledger) {}

                    @Override
                    public void write(TupleBatch rows, long position, long clockNanos) {
                        for (int i = 0; i < rows.size(); i++) {
                            messages.add(
                                    MessageFormat.decode(row.at(rows.row(i)).getBytes(1)));
                        }
                    }
                };
            }

            @Override
            public boolean isCluster(String text) {
                return true;
            }
        };
    }

    void publish(int tap, Message message) {
        fromTaps.get(tap).add(MessageFormat.encode(message));
    }

    /** Says whether the tap's topic had a record left. */
    boolean read(int tap) throws Gate.UnfitException {
        boolean hasMore = offsets[tap] < fromTaps.get(tap).size();
        if (hasMore) {
            gate.accept(tap, fromTaps.get(tap).get(offsets[tap]++), nowMillis);
        }
        return hasMore;
    }

    /** Publishes and reads these at once. */
    void deliver(int tap, List<Message> messages) throws Gate.UnfitException {
        for (Message message : messages) {
            publish(tap, message);
            read(tap);
        }
    }

    void pass(long millis) {
        nowMillis += millis;
        gate.advance(nowMillis);
        clock(gate.clockNanos());
    }

    boolean hasEnded() {
        return !results.isEmpty() && results.getLast().endsAll();
    }

    void checkpoint() {
        checkpoint = new Checkpoint(
                offsets.clone(),
                results.size(),
                gate.save(),
                tasks.getFirst().saveCommon(),
                IntStream.range(0, PARTITIONS).mapToObj(i -> taskOf(i).save(i)).toList(),
                last.saveCommon(),
                last.save(0),
                completeness.save());
    }

    /** Goes back to the last checkpoint, with so many tasks for the partitions. */
    void restart(int parallelism) {
        stop();
        offsets = checkpoint.offsets.clone();
        results.subList(checkpoint.results, results.size()).clear();
        gate = new Gate(query, names.size(), waitMillis, checkpoint.gate, nowMillis, this);
        completeness =
                new Completeness(query, names, waitMillis != Gate.FOR_EVER, checkpoint.completeness, results::add);
        last = new Partitions(
                query,
                query.plan().last(),
                budget,
                checkpoint.lastCommon,
                (_, block, clock) -> completeness.accept(block, clock));
        last.restore(0, checkpoint.last);
        last.include(0);
        for (int i = 0; i < parallelism; i++) {
            tasks.add(new Partitions(
                    query,
                    query.plan().partitioned(),
                    budget,
                    checkpoint.common,
                    (port, block, _) -> last.accept(0, port, block)));
        }
        for (int i = 0; i < PARTITIONS; i++) {
            taskOf(i).restore(i, checkpoint.partitions.get(i));
        }
    }

    /** As CSV without the header, each with the taps that it lacks. */
    List<String> lines() {
        List<String> lines = new ArrayList<>();
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            BlockReader reader = new BlockReader(query.schema(), memory);
            for (Result result : results) {
                ByteArrayOutputStream text = new ByteArrayOutputStream();
                RowSink csv = Format.CSV.sink(query.schema(), text);
                reader.forEachBatch(result.block(), csv::accept);
                csv.flush();
                String suffix = result.missing().isEmpty() ? "" : " lacks " + result.missing();
                text.toString(UTF_8).lines().skip(1).forEach(line -> lines.add(line + suffix));
            }
        }
        return lines;
    }

    @Override
    public void rows(int tap, int port, byte[] block) {
        divider.accept(tap, port, block, (partition, rows) -> taskOf(partition).accept(partition, port, rows));
    }

    @Override
    public void note(byte[] note) {
        tasks.forEach(task -> task.note(note));
        last.note(note);
        completeness.note(note);
    }

    @Override
    public void clock(long nanos) {
        long merged =
                tasks.stream().mapToLong(task -> task.advance(nanos)).min().orElseThrow();
        completeness.advance(last.advance(merged));
    }

    @Override
    public void reply(int tap, Message message) {
        toTaps.get(tap).add(MessageFormat.decode(MessageFormat.encode(message)));
    }

    @Override
    public void close() {
        stop();
        divider.close();
    }

    private Partitions taskOf(int partition) {
        return tasks.get(partition % tasks.size());
    }

    private void stop() {
        if (gate != null) {
            gate.close();
            tasks.forEach(Partitions::close);
            tasks.clear();
            last.close();
            completeness.close();
        }
    }
}
