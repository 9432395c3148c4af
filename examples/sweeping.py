"""A world of your own: sweep a corridor from end to end. Try `synth imitate demos sweeping --plugin THIS`."""

import synth


class Sweeping(synth.World):
    name = "sweeping"
    operations = ("step", "sweep")
    senses = (3, 2)  # the dust here, and whether this is the last cell
    sizes = range(1, 6)
    traces, full_traces = 40, 2

    def __init__(self, dust):
        self.dust, self.at = dust, 0

    def observe(self):
        return [self.dust[self.at], self.at == len(self.dust) - 1]

    def act(self, operation):
        if operation == "sweep":
            self.dust[self.at] = max(0, self.dust[self.at] - 1)
        elif self.at == len(self.dust) - 1:
            raise ValueError("there is a wall")
        else:
            self.at += 1

    def output(self):
        return self.dust

    @staticmethod
    def draw(size, chance):
        return [[chance.randrange(3) for _ in range(size)]]

    def demonstrate(self):
        for cell in range(len(self.dust)):
            yield from ["step"] * (cell > 0)
            yield "clean", ["sweep"] * self.dust[cell]
