package io.tapscope.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Console;
import io.tapscope.appliance.cli.ExitStatus;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.QueryText;
import io.tapscope.appliance.cli.Subcommand;
import io.tapscope.appliance.cli.UsageException;
import io.tapscope.appliance.kafka.ClusterTopics;
import io.tapscope.appliance.kafka.TopicWriter;
import io.tapscope.appliance.kafka.Topics;
import io.tapscope.registry.node.Parameters;
import io.tapscope.rts.Distributed;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** {@code tapscope-cluster set}. */
final class SetCommand implements Subcommand {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Override
    public String name() {
        return "set";
    }

    @Override
    public String summary() {
        return "Give parameters new values on all taps";
    }

    @Override
    public String synopsis() {
        return "--kafka ADDRESS --param NAME=VALUE... (-e GSQL | QUERY.gsql...) [OPTIONS]";
    }

    @Override
    public List<Flag> flags() {
        return Flag.all(List.of(KafkaFlag.FLAG), QueryText.FLAGS);
    }

    @Override
    public int execute(Arguments arguments, Console console) throws IOException {
        QueryText text = QueryText.of(arguments, arguments.operands());
        if (text.parameters().isEmpty()) {
            throw new UsageException("nothing to set; give a value, as in --param port=443");
        }
        Distributed query = text.distribute();
        Parameters values = query.change(text.parameters());
        ClusterTopics topics = new ClusterTopics(KafkaFlag.of(arguments), query.name());
        Topics.create(topics.place(), List.of(topics.parameters()), ClusterTopics.COMPACTED, PATIENCE);
        try (TopicWriter writer = new TopicWriter(topics.place(), topics.parameters(), PATIENCE)) {
            for (Map.Entry<String, String> value : values.values().entrySet()) {
                writer.send(value.getKey().getBytes(UTF_8), value.getValue().getBytes(UTF_8));
            }
            writer.flush();
        }
        return ExitStatus.SUCCESS;
    }
}
