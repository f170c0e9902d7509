package io.tapscope.capture.source;

import io.tapscope.capture.field.PacketBatch;
import io.tapscope.capture.format.DamageException;
import io.tapscope.registry.node.Command;
import io.tapscope.registry.routing.Threads;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replays any number of inputs as one stream, on any number of threads. Each thread takes the next chunk from the input
 * that may hold the earliest packet, and its heartbeats promise only what holds for every unread chunk.
 */
final class FileReplay implements PacketSource {
    /** The JVM reports a read beyond the end of a mapped file as an {@link InternalError}. */
    static final String SHRANK = "the file shrank, was overwritten or became unreadable while it was being read";

    private final List<ChunkSupply> supplies = new ArrayList<>();
    private final Arena mappings = Arena.ofShared();
    private final OpenedFiles opened = new OpenedFiles();
    private final int chunkBytes;
    private final Thread framing;
    private long totalBytes;
    private boolean hasPipe;

    private volatile boolean finished;

    FileReplay(List<Input> inputs, int chunkBytes) throws IOException {
        this.chunkBytes = chunkBytes;
        List<MappedFile> mapped = new ArrayList<>();
        try {
            for (Input input : inputs) {
                supplies.add(open(input));
                if (supplies.getLast() instanceof MappedFile file) {
                    mapped.add(file);
                }
            }
        } catch (IOException failure) {
            mappings.close();
            throw failure;
        }
        framing = Thread.ofPlatform().name("framing").daemon().start(() -> {
            PacketBatch scratch = new PacketBatch();
            mapped.forEach(file -> file.frame(scratch));
        });
    }

    @Override
    public int usefulThreads() {
        return hasPipe ? Integer.MAX_VALUE : Math.clamp(totalBytes / chunkBytes, 1, Integer.MAX_VALUE);
    }

    @Override
    public void deliverTo(PacketReceiver receiver) {
        Consumer<PacketBatch> deliver = receiver::accept;
        long promisedNanos = 0;
        try (ChunkBuffer buffer = new ChunkBuffer(chunkBytes)) {
            while (receiver.wantsMore() && !finished) {
                // Read first: whatever this thread takes later was unread now.
                long earliest = earliestUnreadNanos();
                if (earliest == ChunkSupply.EXHAUSTED) {
                    break;
                }
                if (earliest > promisedNanos) {
                    promisedNanos = earliest;
                    receiver.accept(new Command.Heartbeat(earliest));
                }
                if (earliest == 0 && receiver.needsHeartbeats()) {
                    learnTimes();
                }
                Chunk chunk = take(buffer);
                if (chunk != null) {
                    chunk.forEachBatch(buffer.batch, deliver);
                }
            }
        } catch (InternalError | DamageException fault) {
            opened.blame(fault);
        }
        opened.requireNoneShrank(null);
    }

    @Override
    public double progress() {
        long taken = supplies.stream().mapToLong(ChunkSupply::takenBytes).sum();
        return hasPipe ? Double.NaN : Math.min(1, (double) taken / Math.max(1, totalBytes));
    }

    @Override
    public void finish() {
        finished = true;
    }

    @Override
    public List<InputProblem> problems() {
        List<InputProblem> problems = new ArrayList<>();
        supplies.forEach(supply -> problems.addAll(supply.problems()));

        return problems;
    }

    @Override
    public void close() {
        supplies.forEach(ChunkSupply::close);
        Threads.awaitEnd(framing);
        mappings.close();
    }

    private ChunkSupply open(Input input) throws IOException {
        Path file = input.file();
        if (file == null) {
            hasPipe = true;
            return new StreamedFile(input, chunkBytes);
        }
        try (FileChannel channel = FileChannel.open(file)) {
            opened.add(file);
            long size = channel.size();
            totalBytes += size;
            ByteBuffer head = ByteBuffer.allocate(Integer.BYTES);
            channel.read(head);
            return input.feed() == null && Compression.of(head.array()) == Compression.NONE
                    ? new MappedFile(input, channel.map(FileChannel.MapMode.READ_ONLY, 0, size, mappings), chunkBytes)
                    : new StreamedFile(input, chunkBytes);
        }
    }

    /** The unread chunk that may hold the earliest packet; null if the input that had to be asked has none. */
    @Nullable
    Chunk take(ChunkBuffer buffer) {
        return choose().take(buffer);
    }

    OpenedFiles opened() {
        return opened;
    }

    long earliestUnreadNanos() {
        long earliest = ChunkSupply.EXHAUSTED;
        for (int i = 0; i < supplies.size(); i++) {
            earliest = Math.min(earliest, supplies.get(i).earliestUnreadNanos());
        }
        return earliest;
    }

    /** Threads that arrive together scan different files first, and then wait for each other. */
    void learnTimes() {
        for (ChunkSupply supply : supplies) {
            if (!supply.isBusy()) {
                supply.learnTimes();
            }
        }
        supplies.forEach(ChunkSupply::learnTimes);
    }

    private ChunkSupply choose() {
        ChunkSupply best = supplies.getFirst();
        for (int i = 1; i < supplies.size(); i++) {
            ChunkSupply other = supplies.get(i);
            int order = Long.compare(other.earliestUnreadNanos(), best.earliestUnreadNanos());
            if (order < 0 || (order == 0 && best.isBusy())) {
                best = other;
            }
        }
        return best;
    }
}
