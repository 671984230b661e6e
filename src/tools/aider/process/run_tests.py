"""Aider's test command. It asks patchbench to run the visible tests, which happens in the executor's own sandbox."""

import http.client
import os
import sys

if __name__ == "__main__":
    port, path = os.environ["PATCHBENCH_TESTS"].split(" ")
    connection = http.client.HTTPConnection("127.0.0.1", int(port))
    connection.request("POST", path)
    response = connection.getresponse()
    sys.stdout.buffer.write(response.read())
    sys.exit(0 if response.status == 200 else 1)
