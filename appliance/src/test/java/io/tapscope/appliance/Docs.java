package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes the examples out of the documentation. */
final class Docs {
    /** A command after its prompt, and the lines under it. */
    record Step(String command, String output) {}

    private Docs() {}

    static String page(String name) throws IOException {
        return Files.readString(Invocation.ROOT.resolve(name));
    }

    static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("(?s)```" + language + "\n(.*?)```")
                .matcher(page(page))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** A command goes on to the end of its quotes or its here-document. */
    static List<Step> steps(String page) throws IOException {
        return Pattern.compile("(?ms)^\\$ ((?:\"[^\"]*\"|<<'END'.*?^END|[^\n])*)\n(.*?)(?=^\\$ |\\z)")
                .matcher(String.join("", blocks(page, "console")))
                .results()
                .map(step -> new Step(step.group(1), step.group(2)))
                .toList();
    }

    /** The cells of the table whose heading starts so, without their backquotes. */
    static List<List<String>> table(String page, String heading) throws IOException {
        List<List<String>> rows = page(page)
                .lines()
                .dropWhile(line -> !line.startsWith("| " + heading))
                .takeWhile(line -> line.startsWith("|"))
                .skip(2)
                .map(line -> Stream.of(line.substring(2, line.length() - 2).split(" \\| "))
                        .map(cell -> cell.replace("`", "").replace("\\|", "|"))
                        .toList())
                .toList();
        assertThat(rows).isNotEmpty();
        return rows;
    }
}
