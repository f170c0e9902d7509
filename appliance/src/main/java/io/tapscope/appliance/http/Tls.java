package io.tapscope.appliance.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate chain with its key, and the names that it is for. */
public final class Tls {
    private static final int DNS_NAME = 2;
    private static final int IP_ADDRESS = 7;
    private static final Pattern KEY = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");

    private final SSLContext context;
    private final List<String> names = new ArrayList<>();

    /** Both files are PEM, and may be the same. */
    public Tls(Path certificates, Path key) throws IOException {
        String chainText =
                KEY.matcher(Files.readString(certificates, ISO_8859_1)).replaceAll("");
        Matcher encodedKey = KEY.matcher(Files.readString(key, ISO_8859_1));
        if (!encodedKey.find()) {
            throw new IOException(
                    key + " has no unencrypted PKCS #8 key; make one with 'openssl pkey -in " + key + "'");
        }
        try {
            Certificate[] chain = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(chainText.getBytes(ISO_8859_1)))
                    .toArray(Certificate[]::new);
            if (chain.length == 0
                    || !(chain[0] instanceof X509Certificate own)
                    || own.getSubjectAlternativeNames() == null) {
                throw new IOException(certificates + " must start with a certificate that has a subjectAltName");
            }
            own.getSubjectAlternativeNames().stream()
                    .filter(name ->
                            name.getFirst().equals(DNS_NAME) || name.getFirst().equals(IP_ADDRESS))
                    .forEach(name -> names.add(name.getLast().toString()));
            PrivateKey secret = KeyFactory.getInstance(own.getPublicKey().getAlgorithm())
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(encodedKey.group(1))));
            requireMatch(secret, own.getPublicKey());
            context = contextOf(secret, chain);
        } catch (GeneralSecurityException | IllegalArgumentException unfit) {
            throw new IOException(
                    "cannot use the certificate in " + certificates + " with the key in " + key + ": "
                            + unfit.getMessage(),
                    unfit);
        }
    }

    SSLContext context() {
        return context;
    }

    List<String> names() {
        return names;
    }

    /** Or each handshake would fail, with no word of why. */
    private static void requireMatch(PrivateKey secret, PublicKey known) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (known.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> known.getAlgorithm();
                });
        signature.initSign(secret);
        byte[] signed = signature.sign();
        signature.initVerify(known);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("it is the key of another certificate");
        }
    }

    private static SSLContext contextOf(PrivateKey key, Certificate[] chain)
            throws GeneralSecurityException, IOException {
        char[] noPassword = {};
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry("own", key, noPassword, chain);
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, noPassword);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
