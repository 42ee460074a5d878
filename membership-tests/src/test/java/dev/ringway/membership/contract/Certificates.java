package dev.ringway.membership.contract;

import dev.ringway.testing.Program;
import java.nio.file.Path;

/** An authority, a server's certificate for 127.0.0.1 alone, and a client's whose key is in the older PEM form. */
record Certificates(Path folder) {
    Certificates {
        Program.run(folder, "sh", "-ec", """
                new='req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256'
                signed='-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE'
                openssl $new -subj /CN=authority -keyout ca.key -out ca.pem
                openssl $new $signed -subj /CN=server -addext subjectAltName=IP:127.0.0.1 -keyout server.key -out server.pem
                openssl $new $signed -subj /CN=client -addext subjectAltName=IP:127.0.0.1 -keyout modern.key -out client.pem
                openssl pkey -in modern.key -traditional -out client.key
                cat server.key server.pem >server-both.pem
                """);
    }

    Path authority() {
        return certificate("ca");
    }

    Path certificate(String name) {
        return folder.resolve(name + ".pem");
    }

    Path key(String name) {
        return folder.resolve(name + ".key");
    }
}
