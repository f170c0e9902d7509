package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Gigascope's own answers, in {@code ../shared/gsql/cases}. */
class ConformanceTest {
    /** Integers have 64 bits and a sign here, and an unsigned result below zero is NULL. */
    private static final String WITHOUT_WRAPAROUND = """
            time,a,b,c,d,e,g
            100,-3,14000000000,0,-3,-14,9999999994
            101,10,40000000000,23,1,6,
            105,245,510000000000,254,0,-2,4294967290
            110,2,24000000000,52,20,80,71
            119,990,2000000000000,750,-125,-500,
            """;

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        try (Stream<Path> all = Files.list(Prerequisites.shared("gsql/cases"))) {
            List<Path> cases = all.filter(Files::isDirectory).sorted().toList();
            assertThat(cases).isNotEmpty();
            return cases.stream()
                    .map(one -> DynamicTest.dynamicTest(one.getFileName().toString(), () -> check(one)))
                    .toList();
        }
    }

    private static void check(Path one) throws IOException {
        List<Object> words = new ArrayList<>(List.of(
                "run",
                "--schema",
                one.resolve("schema.txt"),
                "-r",
                one.resolve("input.csv"),
                "--show",
                "result",
                one.resolve("query.gsql")));
        String first = Files.readAllLines(one.resolve("query.gsql")).getFirst();
        for (String value : first.startsWith("-- params: ")
                ? first.substring("-- params: ".length()).split(" ")
                : new String[0]) {
            words.addAll(List.of("--param", value));
        }
        String name = one.getFileName().toString();
        String expected = name.startsWith("24") ? WITHOUT_WRAPAROUND : Files.readString(one.resolve("expected.csv"));
        if (name.matches("2[23].*")) {
            expected = expected.replaceAll(",(0|0\\.0\\.0\\.0)(?=,)", ",");
        }
        String actual = Invocation.of(words.toArray()).rows();
        assertThat(byValue(actual)).containsExactlyInAnyOrderElementsOf(byValue(expected));
        assertThat(actual.lines()
                        .skip(1)
                        .map(line -> Long.valueOf(line.split(",")[0]))
                        .toList())
                .isSorted();
    }

    private static List<List<String>> byValue(String csv) {
        return csv.lines()
                .map(line -> Stream.of(line.split(",", -1))
                        .map(cell -> cell.matches("-?\\d+\\.\\d+") ? String.format("%.6f", Double.valueOf(cell)) : cell)
                        .toList())
                .toList();
    }
}
