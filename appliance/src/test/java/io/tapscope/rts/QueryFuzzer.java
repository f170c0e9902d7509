package io.tapscope.rts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.HeaderTraffic;
import io.tapscope.appliance.fuzz.Fuzzer;
import io.tapscope.codegen.parse.QueryException;
import io.tapscope.codegen.parse.Script;
import io.tapscope.offload.option.Offload;
import io.tapscope.registry.protocol.Cursor;
import io.tapscope.traffic.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * GSQL: a script is compiled and explained, or refused with a {@link QueryException}. A schema may come first, up to
 * {@code %%} on a line. An input that starts with a zero is a recipe for one of the {@link Variations}.
 */
public final class QueryFuzzer implements Fuzzer {
    private static final String DIVIDER = "\n%%\n";
    private static final Path ROOT = Path.of(System.getProperty("fuzz.root"));
    private static final Pattern SECTION =
            Pattern.compile("(?ms)^\\[(run|explain|check|file) ?([^\n]*)]\n(.*?)(?=^\\[[a-z]|^#|\\z)");
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```sql\n(.*?)```");

    private final Path library;

    private final List<String> examples;
    private final Variations variations;

    public QueryFuzzer(Path library) throws IOException {
        this.library = library;
        examples = examples(library);
        variations = new Variations(examples, new Queries().vocabulary());
    }

    @Override
    public List<byte[]> seeds() {
        HeaderTraffic generated = new HeaderTraffic(1);
        return Stream.of(
                        generated.query("time/10"),
                        generated.query("time"),
                        "SELECT qname, count(DISTINCT srcIP) FROM DNS WHERE qname LIKE '%.com' GROUP BY time/5, qname",
                        "WITH s AS (SELECT * FROM TCP WHERE SYN)"
                                + " SELECT s.time, u.len FROM s LEFT JOIN UDP u ON s.time = u.time",
                        "\0\0\0",
                        "STREAM S { uint t (increasing); float v; }" + DIVIDER
                                + "SELECT max(v) FROM S [RANGE 5 SECONDS]")
                .map(seed -> seed.getBytes(UTF_8))
                .toList();
    }

    @Override
    public List<byte[]> furtherSeeds() {
        return Stream.concat(
                        examples.stream().map(text -> text.getBytes(UTF_8)),
                        IntStream.range(0, variations.size())
                                .mapToObj(i -> new Wire()
                                        .u8(0)
                                        .u16(i)
                                        .u32(i * 2_654_435_761L)
                                        .toBytes()))
                .toList();
    }

    /** The ready queries, the examples in the documentation, and the case files with the files that they read. */
    private static List<String> examples(Path library) throws IOException {
        List<String> seeds = new ArrayList<>(texts("queries", ".gsql"));
        texts("docs", ".md").forEach(page -> EXAMPLE.matcher(page).results().forEach(code -> seeds.add(code.group(1))));
        for (String cases : texts("appliance/src/test/cases", ".case")) {
            String schema = "";
            for (var section : SECTION.matcher(cases).results().toList()) {
                if (!section.group(1).equals("file")) {
                    seeds.add(schema + section.group(3));
                } else if (section.group(2).endsWith(".schema")) {
                    schema = section.group(3) + DIVIDER;
                } else {
                    Path file = library.resolve(section.group(2));
                    Files.createDirectories(file.getParent());
                    Files.writeString(file, section.group(3));
                }
            }
        }
        return seeds;
    }

    @Override
    public boolean accepts(byte[] input) {
        String text = input[0] == 0 && input.length > 2
                ? variations.of(Cursor.of(input).skip(1))
                : new String(input, UTF_8);
        String[] parts = text.split(DIVIDER, 2);
        try {
            Source source = Source.none().withLibrary(library).withOffload(Offload.SIM);
            if (parts.length == 2) {
                source.withSchema(Script.of(parts[0]));
            }
            // As in a server, so that no query names a file outside the library.
            Queries queries = new Queries(source, source.newHistory(), true);
            List<Query> added = queries.add(List.of(Script.of(parts[parts.length - 1])), Map.of());
            for (Query query : added) {
                query.explain();
                query.isStanding();
                query.compile();
                query.shape();
            }
            queries.explainSharing();
            queries.explainOffload(Settings.defaults());
            added.forEach(QueryFuzzer::distribute);
            return true;
        } catch (QueryException refused) {
            return false;
        } catch (RuntimeException | Error find) {
            System.err.println("The script was: " + text);
            throw find;
        }
    }

    private static void distribute(Query query) {
        try {
            query.distribute();
        } catch (QueryException unfit) {
            // Many good queries cannot run over several taps.
        }
    }

    private static List<String> texts(String directory, String ending) throws IOException {
        List<String> texts = new ArrayList<>();
        try (Stream<Path> files = Files.list(ROOT.resolve(directory))) {
            for (Path file : files.filter(each -> each.toString().endsWith(ending))
                    .sorted()
                    .toList()) {
                texts.add(Files.readString(file));
            }
        }
        return texts;
    }
}
