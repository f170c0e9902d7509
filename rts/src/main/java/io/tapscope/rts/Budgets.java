package io.tapscope.rts;

import io.tapscope.codegen.split.Operation;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.memory.SpillSpace;
import io.tapscope.rts.store.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Function;

/** Divides the memory of a run or a server among its queries, and tells each where to spill. */
final class Budgets {
    /** A thread's rows of one chunk may wait for the others, can be larger than the chunk, and grow by doubling. */
    private static final int CHUNKS_OF_BUDGET_PER_THREAD = 64;

    private static final int DEFAULT_PARTS_OF_SERVER = 4;

    private final Settings settings;
    private final Budget whole;
    private final Path spillDirectory;

    private Budgets(Settings settings, Path defaultDirectory) throws IOException {
        Path chosen = settings.spillDirectory();
        this.settings = settings;
        whole = new Budget(settings.memoryBytes());
        spillDirectory = chosen == null ? defaultDirectory : usable(chosen);
    }

    static Budgets ofRun(Settings settings) throws IOException {
        return new Budgets(settings, temporaryDirectory());
    }

    static Budgets ofServer(Settings settings, StateDirectory state) throws IOException {
        return new Budgets(settings, state.spill());
    }

    /** Without a budget of its own, a query of a run may use all that the others leave. */
    Function<Query, Budget> inRun(Collection<Query> all) {
        long decoding = all.stream().filter(Budgets::decodes).count();
        return query -> {
            if (ownBytes(query) != 0) {
                return whole.part(ownBytes(query), newSpillSpace());
            }
            // A decoder loses conversations beyond its share, so for it the queries that lose nothing count as one.
            long shares = decodes(query) ? Math.min(all.size(), decoding + 1) : all.size();
            return whole.share(whole.limitBytes() / shares, newSpillSpace());
        };
    }

    /** {@code submittedBytes} is 0 if the submit named no budget. */
    Budget inServer(Query query, long submittedBytes) {
        long bytes = submittedBytes != 0 ? submittedBytes : ownBytes(query);
        return whole.part(bytes != 0 ? bytes : whole.limitBytes() / DEFAULT_PARTS_OF_SERVER, newSpillSpace());
    }

    /** The most capture threads for a run of these queries. */
    int threads(Collection<Query> all) {
        long leastBytes = all.stream()
                .mapToLong(Budgets::ownBytes)
                .filter(bytes -> bytes != 0)
                .reduce(whole.limitBytes(), Math::min);
        return Math.clamp(
                leastBytes / CHUNKS_OF_BUDGET_PER_THREAD / settings.chunkBytes(),
                1,
                settings.threadsOr(Runtime.getRuntime().availableProcessors()));
    }

    /** The most that all queries have held at one time. */
    long peakBytes() {
        return whole.peakBytes();
    }

    Settings settings() {
        return settings;
    }

    Path spillDirectory() {
        return spillDirectory;
    }

    private SpillSpace newSpillSpace() {
        return new SpillSpace(spillDirectory, settings.spillQuotaBytes());
    }

    private static long ownBytes(Query query) {
        return query.definition().service().memoryBytes();
    }

    private static boolean decodes(Query query) {
        return query.plan().nodes().stream()
                .anyMatch(node -> node.operation() instanceof Operation.Decode
                        || node.operation() instanceof Operation.Defragment);
    }

    /** /tmp is often held in memory, where spilling would save none. */
    private static Path temporaryDirectory() {
        String named = Objects.requireNonNullElse(System.getenv("TMPDIR"), "");
        Path preferred = Path.of(named.isEmpty() ? "/var/tmp" : named);
        return Files.isWritable(preferred) ? preferred : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** A wrong directory shows at the start, and not in the middle of a flood. */
    private static Path usable(Path directory) throws IOException {
        if (!Files.exists(directory)) {
            try {
                Files.createDirectories(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (IOException failure) {
                throw new IOException("cannot spill to " + directory + ", which cannot be made; name another", failure);
            }
        }
        if (!Files.isDirectory(directory) || !Files.isWritable(directory)) {
            throw new IOException("cannot spill to " + directory + "; name a directory that you may write to");
        }
        return directory;
    }
}
