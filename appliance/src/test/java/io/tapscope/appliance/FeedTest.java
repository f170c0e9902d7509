package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeds and tables as people and spreadsheets save them. */
class FeedTest {
    private static final String CLEAN = "1,10.0.0.1,1.5,caf\u00e9\n2,::1,,\"a,b;\"\"c\"\"\nd\"\n3,10.0.0.3,-2,\n";
    private static final String ROWS =
            "time,host,load,note\n1,10.0.0.1,1.5,caf\u00e9\n2,::1,,\"a,b;\"\"c\"\"\\x0ad\"\n3,10.0.0.3,-2.0,\n";
    private static final String FIELDS = "{ uint time (increasing); ip host; float load; string note; }";

    @TempDir
    Path directory;

    static Stream<String> savedForms() {
        String semicolons = "1;10.0.0.1;1.5;caf\u00e9\n2;::1;;\"a,b;\"\"c\"\"\nd\"\n3;10.0.0.3;-2;\n";
        return Stream.of(
                CLEAN,
                CLEAN.stripTrailing(),
                "\ufeff" + CLEAN,
                "time,host,load,note\n" + CLEAN,
                "\ufeffExport\r\n\r\n\"Time\",Host,LOAD,note\r\n" + CLEAN.replace("\n2", "\r\n\r\n,,,\r\n2"),
                "when,who,how much,why\n" + CLEAN,
                "Report,,,\nMarch,,,\ntime,host,load,note\n" + CLEAN,
                "#host,time,load,note\n" + CLEAN.replaceAll("(?m)^(\\d),([^,]+),", "$2,$1,"),
                "# by hand\n" + CLEAN.replace("\n2", "\r2") + "\n\n",
                semicolons,
                "sep=;\n" + semicolons,
                semicolons.replace(";", "\t").replace("b\t", "b;"),
                CLEAN.replace(",", ", ").replace("a, b", "a,b"),
                "note,time,load,host\ncaf\u00e9,1,1.5,10.0.0.1\n\"a,b;\"\"c\"\"\nd\",2,,::1\n\"\",\"3\",-2,10.0.0.3\n",
                """
                {"time": 1, "host": "10.0.0.1", "load": 1.5, "note": "caf\u00e9", "other": [1, {"time": 9}]}

                {"Time": "2", "note": "a,b;\\"c\\"\\nd", "host": "::1", "load": null}
                {"time": 3, "host": "10.0.0.3", "load": -2}""");
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everyFormGivesTheSameRowsAsAFeedAndAsATable(String text) throws IOException {
        assertThat(feed(text.getBytes(UTF_8), "SELECT * FROM Log").rows()).isEqualTo(ROWS);
        assertThat(Invocation.of(
                                "run",
                                "--library",
                                directory,
                                "-e",
                                "DEFINE { filename 'log.txt'; } WATCHLIST FIELDS " + FIELDS)
                        .rows())
                .isEqualTo(ROWS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            2,10.0.0.300,1,x # line 2, column 2: host is of type ip, and '10.0.0.300' is not
            -2,::1,1,x       # line 2, column 1: time is of type uint, and '-2' is not
            2,::1,"1,5",x    # line 2, column 3: load is of type float, and '1,5' is not; save numbers in full
            2,::1            # line 2, column 3: the line ends
            2,::1,1,a,b      # line 2, column 5: the first line has only 4 columns
            ,::1,1,x         # line 2: time cannot be empty
            """)
    void aBadLineIsNamedAndCostsNoOther(String line, String message) throws IOException {
        Invocation result = feed(("1,::1,1,x\n" + line + "\n3,::1,1,x\n").getBytes(UTF_8), "SELECT time FROM Log");
        assertThat(result.err()).contains("log.txt: " + message);
        assertThat(result.out()).isEqualTo("time\n1\n3\n");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void whatCannotBeReadSaysWhy() throws IOException {
        String query = "SELECT * FROM Log";
        assertThat(feed(CLEAN.getBytes(StandardCharsets.UTF_16), query).err()).contains("not UTF-8");
        assertThat(feed(CLEAN.getBytes(ISO_8859_1), query).err()).contains("line 1, column 4: note is not UTF-8");
        assertThat(feed((CLEAN + "4,::1,1,\"x\n5,::1,1,y\n").getBytes(UTF_8), query)
                        .err())
                .contains("line 5: a quote is never closed");
        assertThat(feed(("time,host,load,note,load\n" + CLEAN).getBytes(UTF_8), query)
                        .err())
                .contains("has load twice");
        assertThat(feed("1,2,3,4;5;6;7\n".getBytes(UTF_8), query).err()).contains("can be split at ',' or at ';'");
        assertThat(feed("{\"time\": 1}\n{\"time\": 2\n".getBytes(UTF_8), query).err())
                .contains("line 2, column");
    }

    /** So little memory makes the run learn the times of its chunks, and close its windows on the way. */
    @Test
    void aLargeFileOutOfOrderIsExactOnAnyThreads() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        StringBuilder text = new StringBuilder();
        Map<Integer, Set<Integer>> expected = new TreeMap<>();
        for (int i = 0; i < 400_000; i++) {
            int time = i / 400 + random.nextInt(30);
            int host = random.nextInt(60_000);
            expected.computeIfAbsent(time / 10, _ -> new HashSet<>()).add(host);
            text.append(
                    time + ",10.0." + (host >> 8) + "." + (host & 255) + ",1," + (i % 3 == 0 ? "\"a\nb\"\n" : "5\"\n"));
        }
        String rows = expected.entrySet().stream()
                .map(window -> window.getKey() + "," + window.getValue().size() + "\n")
                .collect(joining("", "tb,n\n", ""));
        String query = "SELECT tb, count(DISTINCT host) AS n FROM Log GROUP BY time/10 AS tb";
        assertThat(feed(text.toString().getBytes(UTF_8), query, "--threads", 3).rows())
                .isEqualTo(rows);
        assertThat(feed(text.toString().getBytes(UTF_8), query, "--memory", "16m")
                        .rows())
                .isEqualTo(rows);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "host,owner\n", "Host,belongs to\n"})
    void aFeedOfStringsAloneKnowsAHeaderByAnyOfItsNames(String header) throws IOException {
        Path schema = Files.writeString(directory.resolve("s"), "STREAM Log { string host; string owner; }");
        Path log = Files.writeString(directory.resolve("log.csv"), header + "a,b\n");
        assertThat(Invocation.of("run", "--schema", schema, "-r", log, "-e", "SELECT * FROM Log")
                        .rows())
                .isEqualTo("host,owner\na,b\n");
    }

    @Test
    void twoFeedsAreJoined() throws IOException {
        Path schema = Files.writeString(
                directory.resolve("s"),
                "STREAM A { uint t (increasing); int x; } STREAM B { llong ms (increasing, milliseconds); int y; }");
        Path a = Files.writeString(directory.resolve("a.csv"), "1,10\n2,20\n");
        Path b = Files.writeString(directory.resolve("other.csv"), "2500,7\n");
        String query = "SELECT x, y FROM A LEFT JOIN B ON ms / 1000 = t";
        assertThat(Invocation.of("run", "--schema", schema, "-r", a, "-r", "B=" + b, "-e", query)
                        .rows())
                .isEqualTo("x,y\n10,\n20,7\n");
        assertThat(Invocation.of("run", "--schema", schema, "-r", a, "-e", query)
                        .err())
                .contains("no input holds B");
        Path both = Files.createDirectory(directory.resolve("both"));
        Files.copy(a, both.resolve("A.csv"));
        Files.copy(b, both.resolve("B.csv"));
        assertThat(Invocation.of("run", "--schema", schema, "-r", both, "-e", query)
                        .rows())
                .isEqualTo("x,y\n10,\n20,7\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '`', textBlock = """
            10.0.0.0/8,n/a|::1,2       # SELECT getlpmid(host, 't.csv') FROM Log # line 1, column 2
            localhost,x|::1,y          # DEFINE {filename 't.csv';} WATCHLIST FIELDS {ip a; string s;} # line 1
            name,cost|a,9|b,10|c,n/a   # SELECT max(cost) FROM 't.csv' # line 4, column 2
            name,cost|a,9|b,"1,200.25" # SELECT max(cost) FROM 't.csv' # line 3, column 2
            name;cost|a;0,5|b;1.234,25 # SELECT max(cost) FROM 't.csv' # line 2, column 2: '0,5' may be a number
            name;cost|a;950|b;1.200    # SELECT max(cost) FROM 't.csv' # line 3, column 2: the dot in '1.200'
            name;cost|a;2|b;0,5        # SELECT max(cost) FROM 't.csv' # line 3, column 2
            name;cost|a;1\u00a0200     # SELECT max(cost) FROM 't.csv' # may be a number
            port,n|22,1|80,2|Total,3   # SELECT sum(n) FROM 't.csv' # line 4, column 1
            `::1,1|#N/A,2`             # SELECT getlpmid(host, 't.csv') FROM Log # line 2, column 1
            `port,n|22,1|#REF!,2`      # SELECT sum(n) FROM 't.csv' # line 3, column 1
            """)
    void aSlipInATableIsNeitherAHeaderNorText(String table, String query, String message) throws IOException {
        Files.writeString(directory.resolve("t.csv"), table.replace('|', '\n'));
        assertThat(feed(CLEAN.getBytes(UTF_8), query, "--library", directory).err())
                .contains(message);
    }

    @Test
    void aTableKeepsItsColumnsUnderATitleAndItsLargestNumbers() throws IOException {
        String table = "name,id\na,18446744073709551615\nb,9007199254740993\n";
        Files.writeString(directory.resolve("t.csv"), "Hosts,\n" + table);
        assertThat(Invocation.of("run", "--library", directory, "-e", "SELECT * FROM 't.csv'")
                        .rows())
                .isEqualTo(table);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Log x JOIN Log y ON y.time BETWEEN x.time - 2 AND x.time GROUP BY y.time AS tb",
                "(SELECT session_end AS e FROM Log GROUP BY host, SESSION(time, 2)) GROUP BY e AS tb"
            })
    void emptyWindowsStartWithTheInputBehindAJoinOrSessions(String rest) throws IOException {
        String query = "DEFINE { empty_windows true; } SELECT tb, count(*) AS n FROM " + rest;
        assertThat(feed("0,::1,1,x\n3,::1,1,x\n".getBytes(UTF_8), query).rows())
                .isEqualTo("tb,n\n0,1\n1,0\n2,0\n3,1\n");
    }

    @Test
    void aNegativeTimeoutIsAnErrorAsAParameterToo() throws IOException {
        String query = "PARAM { idle int; } SELECT count(*) FROM Log GROUP BY SESSION(time, $idle)";
        assertThat(feed(CLEAN.getBytes(UTF_8), query, "--param", "idle=-5").err())
                .contains("cannot be negative");
    }

    private Invocation feed(byte[] text, String query, Object... options) throws IOException {
        List<Object> words = new ArrayList<>(List.of(
                "run",
                "--schema",
                Files.writeString(directory.resolve("schema"), "STREAM Log " + FIELDS),
                "-r",
                Files.write(directory.resolve("log.txt"), text),
                "-e",
                query));
        words.addAll(List.of(options));
        return Invocation.of(words.toArray());
    }
}
