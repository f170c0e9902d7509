package io.tapscope.appliance.cli;

import io.tapscope.appliance.report.Words;
import io.tapscope.appliance.sink.Destinations;
import io.tapscope.appliance.sink.Sinks;
import io.tapscope.rts.Query;
import io.tapscope.rts.Tapscope;

/** The options that declare sinks, and the places that they may write to. */
final class SinkArguments {
    static final Flag SINK =
            new Flag(null, "sink", "KIND:DESTINATION", "Send the query's rows there, as in parquet:archive,every=5m");
    static final Flag DESTINATION =
            new Flag(null, "destination", "NAME=PLACE", "A directory or address that sinks may name");
    static final Flag NO_SINKS = new Flag(null, "no-sinks", null, "Leave out the sinks that queries declare");

    private SinkArguments() {}

    static Destinations destinations(Arguments arguments) {
        Destinations destinations = new Destinations();
        if (arguments.values(DESTINATION).stream().anyMatch(word -> word.indexOf('=') < 1)) {
            // It is not quoted, since it may be a secret and a service's errors are logged.
            throw new UsageException("--destination takes NAME=PLACE, as in oncall=https://HOST/PATH");
        }
        try {
            Arguments.assignments(arguments.values(DESTINATION), "--destination")
                    .forEach(destinations::add);
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
        return destinations;
    }

    /** Has a run deliver to all sinks, with those of the command line on one query. Says whether that has any. */
    static boolean attach(Arguments arguments, Tapscope tapscope, Query query, Console console) {
        if (arguments.has(NO_SINKS) && arguments.has(SINK)) {
            throw new UsageException("--sink and --no-sinks exclude each other");
        }
        if (arguments.has(NO_SINKS)) {
            return false;
        }
        Destinations destinations = destinations(arguments);
        try {
            arguments.values(SINK).forEach(sink -> query.addSink(destinations.adopt(sink)));
        } catch (IllegalArgumentException wrong) {
            throw new UsageException(String.valueOf(wrong.getMessage()));
        }
        tapscope.deliverWith(
                new Sinks(destinations, null, null),
                notice -> console.err().println("tapscope: " + Words.harmless(notice)));
        return !query.sinks().isEmpty();
    }
}
