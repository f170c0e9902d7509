package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what sinks have written, with programs that are not ours. */
final class Exports {
    private Exports() {}

    /** The names in a directory, also hidden ones, in order. */
    static List<String> names(Path directory) throws IOException {
        try (Stream<Path> files = Files.exists(directory) ? Files.list(directory) : Stream.empty()) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }

    /** The lines of all CSV files that have appeared, without their headers. */
    static List<String> csvRows(Path directory) throws IOException {
        List<String> rows = new ArrayList<>();
        for (String name : names(directory)) {
            if (name.endsWith(".csv")) {
                Files.readAllLines(directory.resolve(name)).stream().skip(1).forEach(rows::add);
            }
        }
        return rows;
    }

    /** Each row's values with commas between. */
    static List<String> duckDb(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:;autoinstall_known_extensions=false");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                StringJoiner row = new StringJoiner(",");
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row.toString());
            }
        }
        return rows;
    }

    /** The output of a program, which must succeed. */
    static List<String> tool(Object... words) throws Exception {
        Prerequisites.tool(words[0].toString());
        ProcessBuilder command =
                new ProcessBuilder(Stream.of(words).map(Object::toString).toList());
        command.environment().put("TZ", "UTC");
        Process process = command.start();
        List<String> lines = process.inputReader().lines().toList();
        assertThat(process.waitFor())
                .as("%s %s", lines, process.errorReader().lines().toList())
                .isZero();
        return lines;
    }

    /** The examples of one language in the manual of sinks. */
    static List<String> documented(String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\\n(.*?)```")
                .matcher(Files.readString(Invocation.ROOT.resolve("docs/sinks.md")))
                .results()
                .map(block -> block.group(1))
                .toList();
    }
}
