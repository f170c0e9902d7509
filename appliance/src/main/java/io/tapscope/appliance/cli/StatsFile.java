package io.tapscope.appliance.cli;

import io.tapscope.appliance.report.JsonReports;
import io.tapscope.rts.Summary;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the statistics of a run as one JSON object, with the totals at its top level. */
final class StatsFile {
    private StatsFile() {}

    /** Before the run, so that a slip costs neither a capture nor a long wait. */
    static void checkWritable(Path file) throws IOException {
        Path parent = file.toAbsolutePath().getParent();
        if (file.toString().equals("-")) {
            throw new UsageException("--stats takes a file, since standard output has the rows; try /dev/stderr");
        }
        if (parent == null || !Files.isDirectory(parent) || Files.isDirectory(file)) {
            throw new UsageException("--stats takes a file in a directory that exists, not " + file);
        }
        if (Files.isRegularFile(file)
                && Files.size(file) > 0
                && !file.toAbsolutePath().startsWith("/dev")) {
            try (InputStream in = Files.newInputStream(file)) {
                if (in.read() != '{') {
                    throw new UsageException(
                            "--stats would overwrite " + file + ", which holds no statistics; name another file");
                }
            }
        }
    }

    static void write(Path file, Summary summary) throws IOException {
        Files.writeString(file, JsonReports.indented(JsonReports.of(summary, summary.nodes())));
    }
}
