package io.tapscope.rts;

import io.tapscope.capture.decode.PacketRecord;
import io.tapscope.capture.feed.FeedSchema;
import io.tapscope.capture.field.Fields;
import io.tapscope.capture.field.PacketStream;
import io.tapscope.capture.field.Tally;
import io.tapscope.codegen.analyze.CaptureStats;
import io.tapscope.codegen.analyze.Surroundings;
import io.tapscope.codegen.library.Extensions;
import io.tapscope.codegen.parse.Typing;
import io.tapscope.registry.protocol.Protocol;
import io.tapscope.registry.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Gathers the words of GSQL from the tables that declare them. */
final class Vocabulary {
    private final List<Word> words = new ArrayList<>();

    private Vocabulary() {}

    static List<Word> of(Surroundings surroundings) {
        Vocabulary all = new Vocabulary();
        Extensions extensions = surroundings.extensions();
        Typing.keywords().forEach(name -> all.add(name, Word.Kind.KEYWORD, ""));
        Stream.of(Surroundings.ownNames(), extensions.names(), extensions.operatorNames())
                .flatMap(List::stream)
                .forEach(name -> all.add(name, Word.Kind.FUNCTION, ""));
        PacketStream.ALL.forEach(stream -> all.add(stream.name(), Word.Kind.STREAM, stream.description()));
        Fields.columns().forEach(field -> all.addColumn("", field.name(), field.description()));
        all.addColumn("", PacketRecord.NAME, "The whole frame, for a pcap sink");
        all.add(CaptureStats.STREAM, Word.Kind.STREAM, "What capture saw and lost");
        Stream.of(Tally.values())
                .forEach(tally -> all.addColumn(CaptureStats.STREAM, tally.column(), tally.description()));
        extensions.protocols().forEach(all::addProtocol);
        surroundings.feeds().forEach(all::addFeed);
        return all.words.stream().distinct().toList();
    }

    private void addProtocol(Protocol protocol) {
        add(protocol.name(), Word.Kind.STREAM, protocol.description());
        List<Column> columns = protocol.attributes().columns();
        for (int i = 0; i < columns.size(); i++) {
            addColumn(
                    protocol.name(),
                    columns.get(i).name(),
                    protocol.attributes().description(i));
        }
    }

    private void addFeed(FeedSchema feed) {
        add(feed.name(), Word.Kind.STREAM, "");
        feed.fields().forEach(field -> addColumn(feed.name(), field.name(), ""));
    }

    private void addColumn(String stream, String name, String description) {
        words.add(new Word(name, Word.Kind.COLUMN, stream, description));
    }

    private void add(String name, Word.Kind kind, String description) {
        words.add(new Word(name, kind, "", description));
    }
}
