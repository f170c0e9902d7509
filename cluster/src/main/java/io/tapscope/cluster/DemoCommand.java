package io.tapscope.cluster;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.cli.Subcommand;
import io.tapscope.appliance.cli.UsageException;
import io.tapscope.cluster.demo.Demo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** {@code tapscope-cluster demo}. */
final class DemoCommand implements Subcommand {
    @Override
    public String name() {
        return "demo";
    }

    @Override
    public String summary() {
        return "Run a query over captures, with a broker, Flink and a tap for each on loopback";
    }

    @Override
    public String synopsis() {
        return "(QUERY.gsql | -e GSQL) CAPTURE... [OPTIONS]";
    }

    @Override
    public List<Flag> flags() {
        return QueryText.FLAGS;
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        List<String> operands = arguments.operands();
        List<String> files = operands.stream()
                .limit(arguments.has(QueryText.EXECUTE) ? 0 : 1)
                .toList();
        QueryText text = QueryText.of(arguments, files);
        List<String> captures = operands.subList(files.size(), operands.size());
        if (captures.isEmpty() || captures.size() > Demo.MAX_TAPS) {
            throw new UsageException("name from 1 to " + Demo.MAX_TAPS + " captures after the query, one for each tap");
        }
        for (String capture : captures) {
            if (!Files.isReadable(Path.of(capture))) {
                throw new IOException(capture + ": no such capture, or it cannot be read");
            }
        }
        text.distribute().compile();
        List<String> query = Stream.concat(
                        QueryText.FLAGS.stream().flatMap(flag -> arguments.wordsOf(flag).stream()), files.stream())
                .toList();
        try (Demo demo = new Demo()) {
            return demo.run(text, query, captures, console);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new IOException("stopped", stopped);
        }
    }
}
