"""Running Graphviz, here or as a worker."""

from webapp.diagram.workers import serve


def run_dot(dot: str) -> str:
    """The layout in Graphviz's `plain` format."""
    import pygraphviz  # Only a process that lays out needs it, and it is slow to import.

    graph = pygraphviz.AGraph(string=dot)
    try:
        return str(graph.draw(format="plain", prog="dot").decode())
    finally:
        graph.close()


if __name__ == "__main__":
    serve(run_dot)
