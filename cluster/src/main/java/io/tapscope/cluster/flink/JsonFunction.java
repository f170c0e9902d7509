package io.tapscope.cluster.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tapscope.appliance.output.Format;
import io.tapscope.appliance.output.RowSink;
import io.tapscope.cluster.merge.Result;
import io.tapscope.registry.cluster.BlockReader;
import io.tapscope.registry.memory.Allocator;
import io.tapscope.registry.memory.Budget;
import io.tapscope.registry.type.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Writes each row as {@code --format json} does, and adds to an incomplete one what it lacks. */
final class JsonFunction extends RichFlatMapFunction<Result, String> {
    private static final long serialVersionUID = 1;

    private final JobSpec spec;
    private transient @Nullable Schema schema;

    JsonFunction(JobSpec spec) {
        this.spec = spec;
    }

    @Override
    public void open(OpenContext context) throws IOException {
        schema = spec.text().distribute().schema();
    }

    @Override
    public void flatMap(Result result, Collector<String> out) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        RowSink json = Format.JSON.sink(requireNonNull(schema), lines);
        try (Allocator memory = new Allocator(Budget.unlimited())) {
            new BlockReader(schema, memory).forEachBatch(result.block(), json::accept);
        }
        json.flush();
        // The names of taps need no escapes.
        String end = result.missing().isEmpty()
                ? "}"
                : ",\"_missing\":\"" + result.missing() + "\",\"_provisional\":" + result.provisional() + "}";
        lines.toString(UTF_8).lines().forEach(line -> out.collect(line.substring(0, line.length() - 1) + end));
    }
}
