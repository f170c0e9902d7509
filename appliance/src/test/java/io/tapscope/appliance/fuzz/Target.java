package io.tapscope.appliance.fuzz;

import static java.util.stream.Collectors.joining;

import io.tapscope.capture.field.HeaderFuzzer;
import io.tapscope.capture.source.CaptureFuzzer;
import io.tapscope.capture.source.FeedFuzzer;
import io.tapscope.rts.QueryFuzzer;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The parsers that are fuzzed, the slowest first. */
enum Target {
    GSQL(200, 3000, "codegen"),
    CONTROL(300, 1000, "appliance.control appliance.sink rts.Server rts.Roster rts.Watch"),
    LAYER7(4000, 16_000, "protocols registry.protocol"),
    SCHEMAS(1000, 2000, "capture.feed capture.source codegen.analyze codegen.parse registry.type"),
    HEADERS(2000, 400, "capture.decode capture.field capture.filter"),
    CAPTURES(3000, 4000, "capture.format capture.source");

    /** Of a short run. */
    final int runs;

    final int longestInput;
    /** The classes whose coverage leads the search, as Jazzer spells them. */
    final String classes;

    Target(int runs, int longestInput, String packages) {
        this.runs = runs;
        this.longestInput = longestInput;
        classes = Stream.of(packages.split(" "))
                .map(name -> "io.tapscope." + name + "**")
                .collect(joining(":"));
    }

    Fuzzer newFuzzer(Path scratch) throws Exception {
        return switch (this) {
            case CAPTURES -> new CaptureFuzzer(scratch);
            case HEADERS -> new HeaderFuzzer();
            case LAYER7 -> new DecoderFuzzer();
            case GSQL -> new QueryFuzzer(scratch);
            case SCHEMAS -> new FeedFuzzer();
            case CONTROL -> new ControlFuzzer(scratch);
        };
    }
}
