package io.tapscope.capture.source;

import io.tapscope.capture.decode.Frames;
import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.linux.ClosedFiles;
import io.tapscope.registry.memory.Memory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The capture files that are closed in a directory, or moved into it, from now on. They are read like one long pipe,
 * except that silence closes no window: the next file may go on where the last one ended.
 */
final class FollowedDirectory implements PacketSource {
    private static final long IDLE_NANOS = 10_000_000;
    private static final int REMEMBERED_FILES = 10_000;
    private static final int REMEMBERED_PROBLEMS = 100;

    private final Path directory;
    private final ClosedFiles closedFiles;
    private final Duration slack;
    private final List<InputProblem> problems = new CopyOnWriteArrayList<>();

    /** By a file's first packet, since the same capture comes again when it is renamed, compressed or appended to. */
    private final SequencedMap<FirstPacket, Long> packetsRead = new LinkedHashMap<>();

    private volatile boolean finished;
    private int files;

    private record FirstPacket(long timestampNanos, ByteBuffer bytes) {
        static FirstPacket of(PacketBatch batch) {
            Frames frames = batch.frames();
            return new FirstPacket(
                    batch.timestampNanos[0],
                    ByteBuffer.wrap(Memory.read(frames.address[0], Math.min(frames.capturedLength[0], 128))));
        }
    }

    FollowedDirectory(Path directory, Duration slack) throws IOException {
        this.directory = directory;
        this.slack = slack;
        closedFiles = new ClosedFiles(directory);
    }

    @Override
    public int usefulThreads() {
        return 1;
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        SlackDelivery delivery = new SlackDelivery(slack, receiver);
        try (ChunkBuffer buffer = new ChunkBuffer(PacketSources.CHUNK_BYTES)) {
            for (boolean last = false; !last && receiver.wantsMore(); ) {
                last = finished;
                for (String name :
                        closedFiles.poll(cause -> report(new InputProblem(directory.toString(), -1, cause, true)))) {
                    if (!name.startsWith(".")) {
                        read(directory.resolve(name), buffer, delivery, receiver);
                    }
                }
                delivery.applyEdits();
                LockSupport.parkNanos(IDLE_NANOS);
            }
        }
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public List<InputProblem> problems() {
        return List.copyOf(problems);
    }

    @Override
    public void close() {
        closedFiles.close();
    }

    private void read(Path file, ChunkBuffer buffer, SlackDelivery delivery, PacketReceiver receiver) {
        if (!Files.isRegularFile(file) || file.toFile().length() == 0) {
            return;
        }
        Input input = new Input(
                file.toString(), files++ % Framer.MAX_INPUTS, file, () -> Files.newInputStream(file), false, null);
        Unread unread = new Unread(delivery);
        try (var framer = new StreamFramer(
                input, () -> Compression.decompress(input.opener().open()))) {
            while (!framer.hasEnded() && receiver.wantsMore()) {
                Chunk chunk = framer.next(buffer, PacketSources.CHUNK_BYTES);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, unread);
                }
                delivery.applyEdits();
            }
            framer.problems().forEach(this::report);
        }
    }

    private void report(InputProblem problem) {
        if (problems.size() == REMEMBERED_PROBLEMS) {
            problems.removeFirst();
        }
        problems.add(problem);
    }

    /** Passes on those packets of one file that no earlier form of it had. */
    private final class Unread implements Consumer<PacketBatch> {
        private final SlackDelivery delivery;
        private @Nullable FirstPacket first;
        private long seen;

        Unread(SlackDelivery delivery) {
            this.delivery = delivery;
        }

        @Override
        public void accept(PacketBatch batch) {
            first = first == null ? FirstPacket.of(batch) : first;
            int known = Math.clamp(packetsRead.getOrDefault(first, 0L) - seen, 0, batch.size());
            seen += batch.size();
            packetsRead.merge(first, seen, Math::max);
            if (packetsRead.size() > REMEMBERED_FILES) {
                packetsRead.pollFirstEntry();
            }
            delivery.deliver(batch.part(known, batch.size()));
        }
    }
}
