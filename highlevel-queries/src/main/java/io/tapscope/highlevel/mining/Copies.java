package io.tapscope.highlevel.mining;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/** Copies models for a peek. The bytes never leave this class. */
final class Copies {
    private Copies() {}

    static Timeline deep(Timeline original) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(original);
            }
            try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
                return (Timeline) in.readObject();
            }
        } catch (IOException | ClassNotFoundException bug) {
            throw new IllegalStateException("a model cannot be copied", bug);
        }
    }
}
