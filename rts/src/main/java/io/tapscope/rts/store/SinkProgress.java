package io.tapscope.rts.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How far one sink has come in a journal, as it is kept beside the rows.
 *
 * @param position all rows before it are dealt with
 * @param cuts the positions, from that one on, at which the query was started
 */
public record SinkProgress(String sink, String id, long position, List<Long> cuts, String note, long lost) {
    /** The progress of a sink whose query starts now, at the end of its journal. */
    public static SinkProgress atStart(String sink, Journal journal) throws IOException {
        Path file = fileOf(sink, journal);
        long end = journal.end();
        SinkProgress before = Files.exists(file)
                ? JsonFiles.read(file, SinkProgress.class)
                : new SinkProgress(sink, newId(), end, List.of(), "", 0);
        // A power cut can take rows from the journal that the sink has had.
        List<Long> cuts = Stream.concat(before.cuts.stream().filter(cut -> cut < end), Stream.of(end))
                .toList();
        return new SinkProgress(sink, before.id, Math.min(before.position, end), cuts, before.note, before.lost);
    }

    /** Gives a sink that is new to a journal the progress of the one that it replaces: of several, the furthest. */
    public static void takeOver(String sink, Journal journal, Predicate<String> replaces) throws IOException {
        if (Files.exists(fileOf(sink, journal))) {
            return;
        }
        SinkProgress old = null;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(journal.directory(), "sink-*.json")) {
            for (Path file : files) {
                SinkProgress other = JsonFiles.read(file, SinkProgress.class);
                old = replaces.test(other.sink) && (old == null || other.position > old.position) ? other : old;
            }
        }
        if (old != null) {
            new SinkProgress(sink, old.id, old.position, old.cuts, old.note, old.lost).save(journal);
            Files.delete(fileOf(old.sink, journal));
        }
    }

    public static String newId() {
        return Long.toString(ThreadLocalRandom.current().nextLong(1L << 62), Character.MAX_RADIX);
    }

    public SinkProgress at(long next, String newNote, long allLost) {
        return new SinkProgress(
                sink, id, next, cuts.stream().filter(cut -> cut >= next).toList(), newNote, allLost);
    }

    public void save(Journal journal) throws IOException {
        JsonFiles.write(fileOf(sink, journal), this);
    }

    private static Path fileOf(String sink, Journal journal) {
        return journal.directory().resolve("sink-" + UUID.nameUUIDFromBytes(sink.getBytes(UTF_8)) + ".json");
    }
}
