package io.tapscope.appliance.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.codegen.parse.Suggestions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The files of {@code queries/}, which the jar carries. Each starts with a comment whose first line says what it
 * answers.
 */
public final class ReadyQueries {
    private static final String DIRECTORY = "/queries/";
    private static final String SUFFIX = ".gsql";

    private ReadyQueries() {}

    /** Null if there is none of this name. */
    public static @Nullable String text(String name) throws IOException {
        try (InputStream in =
                name.matches("[a-z0-9-]+") ? ReadyQueries.class.getResourceAsStream(DIRECTORY + name + SUFFIX) : null) {
            return in == null ? null : new String(in.readAllBytes(), UTF_8);
        }
    }

    public static List<String> names() throws IOException {
        Path classes = Path.of(URI.create(ReadyQueries.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString()));
        try (FileSystem jar = Files.isDirectory(classes) ? null : FileSystems.newFileSystem(classes);
                Stream<Path> files = Files.list(jar == null ? Path.of(classes + DIRECTORY) : jar.getPath(DIRECTORY))) {
            return files.map(file -> String.valueOf(file.getFileName()).replace(SUFFIX, ""))
                    .sorted()
                    .toList();
        }
    }

    /** What the query with this text answers. */
    public static String purposeOf(String text) {
        return text.lines().findFirst().orElseThrow().substring("-- ".length());
    }

    /** What to tell a user who asked for a name that is none of them. */
    public static String remedy(String name) throws IOException {
        return Suggestions.remedy(name, names(), "'tapscope queries' lists the ready ones");
    }
}
