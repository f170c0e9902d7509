package io.tapscope.capture.feed;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import io.tapscope.registry.memory.Allocator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;

/** One JSON object on each line. Its members are the fields of the same name, and others are passed over. */
final class JsonFormat implements TextFormat {
    private static final JsonFactory JSON = new JsonFactory();

    private final FeedSchema feed;
    private final Map<String, Integer> exactly = new HashMap<>();
    private final Map<String, Integer> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    JsonFormat(FeedSchema feed) {
        this.feed = feed;
        for (int i = 0; i < feed.fields().size(); i++) {
            if (feed.fields().get(i).isInText()) {
                exactly.put(feed.fields().get(i).name(), i);
            }
        }
        inAnyCase.putAll(exactly);
    }

    @Override
    public int lastEnd(byte[] text, int from, int to) {
        return TextFormat.lastLineEnd(text, from, to);
    }

    @Override
    public void read(Lines lines, Allocator allocator, Lines.Sink sink) {
        FeedRows rows = new FeedRows(feed, allocator, sink);
        BitSet seen = new BitSet();
        long number = lines.firstLine();
        for (Iterator<String> each = new BufferedReader(lines.reader()).lines().iterator(); each.hasNext(); number++) {
            rows.begin(number);
            seen.clear();
            try (JsonParser json = JSON.createParser(each.next())) {
                object(json, rows, seen, number);
            } catch (JsonProcessingException wrong) {
                int column =
                        wrong.getLocation() == null ? 1 : wrong.getLocation().getColumnNr();
                rows.refuse("line " + number + ", column " + column + ": this is not one JSON object on one line");
            } catch (IOException impossible) {
                throw new UncheckedIOException(impossible);
            }
            rows.end();
        }
        rows.flush();
    }

    private void object(JsonParser json, FeedRows rows, BitSet seen, long line) throws IOException {
        JsonToken first = json.nextToken();
        while (first == JsonToken.START_OBJECT && json.nextToken() == JsonToken.FIELD_NAME) {
            String name = json.currentName();
            Integer field = exactly.containsKey(name) ? exactly.get(name) : inAnyCase.get(name);
            JsonToken value = json.nextToken();
            int column = json.currentTokenLocation().getColumnNr();
            if (field == null) {
                json.skipChildren();
            } else if (value.isStructStart() || seen.get(field)) {
                rows.refuse("line " + line + ", column " + column + ": " + name
                        + (seen.get(field) ? " is given twice" : " must be one plain value"));
                return;
            } else {
                seen.set(field);
                char[] text = json.getTextCharacters();
                int from = json.getTextOffset();
                int length = value == JsonToken.VALUE_NULL ? 0 : json.getTextLength();
                rows.cell(field, column, text, from, from + length);
            }
        }
        if (first != null && (first != JsonToken.START_OBJECT || json.nextToken() != null)) {
            rows.refuse("line " + line + ": this is not one JSON object on one line");
        } else if (first != null && seen.isEmpty()) {
            rows.refuse("line " + line + ": this object has no field of " + feed.name());
        }
    }
}
