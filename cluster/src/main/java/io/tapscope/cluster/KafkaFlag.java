package io.tapscope.cluster;

import io.tapscope.appliance.cli.Arguments;
import io.tapscope.appliance.cli.Flag;
import io.tapscope.appliance.cli.UsageException;
import io.tapscope.appliance.kafka.KafkaPlace;

/** The option that names the broker. */
final class KafkaFlag {
    static final Flag FLAG = new Flag(null, "kafka", "ADDRESS", "kafka://HOST:PORT, as the taps' destination has it");

    private KafkaFlag() {}

    static KafkaPlace of(Arguments arguments) {
        String address = arguments.value(FLAG);
        if (address == null) {
            throw new UsageException("no broker; name one with --kafka kafka://HOST:PORT");
        }
        try {
            return KafkaPlace.parse(address);
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
    }
}
