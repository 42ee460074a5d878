// Ringway's ring with the fnv1a hash, as docs/specification.md defines it.
//
//   g++ -std=c++20 -O2 ring.cpp -o ring
//   ./ring                                a short tour
//   ./ring POINTS NAME=WEIGHT... <keys    each key, a tab and its owner, like `ringway locate --hash fnv1a`

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <iostream>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

std::uint64_t mix(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

std::uint64_t fnv1a(std::string_view data) {
  std::uint64_t h = 0xcbf29ce484222325;
  for (unsigned char byte : data) h = (h ^ byte) * 0x100000001b3;
  return mix(h);
}

class Ring {
 public:
  explicit Ring(int points = 256) : points_per_weight_(points) {}

  void add(const std::string& name, double weight = 1) {
    remove(name);
    if (weight <= 0) return;
    const long long count = std::max(1LL, std::llround(weight * points_per_weight_));
    for (long long i = 0; i < count; i++) points_.emplace_back(fnv1a(name + "#" + std::to_string(i)), name);
    std::sort(points_.begin(), points_.end());  // std::string compares its bytes as unsigned.
  }

  void remove(const std::string& name) {
    std::erase_if(points_, [&](const Point& point) { return point.second == name; });
  }

  const std::string& owner(std::string_view key) const {
    if (points_.empty()) throw std::out_of_range("the ring has no nodes");
    const auto next = std::lower_bound(points_.begin(), points_.end(), Point(fnv1a(key), ""));
    return (next == points_.end() ? points_.front() : *next).second;
  }

 private:
  using Point = std::pair<std::uint64_t, std::string>;
  int points_per_weight_;
  std::vector<Point> points_;
};

std::string made_up_uuid(std::uint64_t number) {
  char digits[33];
  std::snprintf(digits, sizeof digits, "%016llx%016llx", static_cast<unsigned long long>(mix(2 * number + 1)),
                static_cast<unsigned long long>(mix(2 * number + 2)));
  std::string uuid = digits;
  for (int dash : {8, 13, 18, 23}) uuid.insert(uuid.begin() + dash, '-');
  return uuid;
}

void tour() {
  Ring ring(100);
  for (const char* name : {"server-1", "server-2", "server-3"}) ring.add(name);
  std::map<std::string, std::string> before;
  std::map<std::string, int> counts;
  for (int number = 0; number < 10000; number++) {
    const std::string key = made_up_uuid(number);
    counts[before[key] = ring.owner(key)]++;
  }
  const double mean = static_cast<double>(before.size()) / counts.size();
  double squares = 0;
  for (const auto& [name, count] : counts) {
    std::printf("%s owns %d keys\n", name.c_str(), count);
    squares += (count - mean) * (count - mean);
  }
  const double deviation = std::sqrt(squares / counts.size());
  std::printf("standard deviation: %.1f keys, %.1f%% of the mean\n", deviation, 100 * deviation / mean);

  const auto moved = [&] {
    return static_cast<int>(std::count_if(before.begin(), before.end(),
                                          [&](const auto& known) { return ring.owner(known.first) != known.second; }));
  };
  ring.add("server-4", 2);
  std::printf("adding server-4 with weight 2 moves %d keys\n", moved());
  ring.remove("server-4");
  std::printf("removing it again leaves %d keys moved\n", moved());
}

void locate(const std::vector<std::string>& args) {
  Ring ring(std::stoi(args[0]));
  for (auto node = args.begin() + 1; node != args.end(); ++node) {
    const auto equals = node->rfind('=');
    ring.add(node->substr(0, equals), std::stod(node->substr(equals + 1)));
  }
  for (std::string key; std::getline(std::cin, key);) {
    if (key.ends_with('\r')) key.pop_back();
    std::cout << key << '\t' << ring.owner(key) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 1) {
    tour();
  } else {
    locate({argv + 1, argv + argc});
  }
}
