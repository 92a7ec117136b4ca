// Traces a ray through each pixel, among mirrored spheres on a chequered floor, and writes spheres.ppm.
#include "../lesson.h"

#define BOTH __host__ __device__

struct Vector {
    float x, y, z;
    BOTH Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    BOTH Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
    BOTH Vector operator*(float k) const { return {x * k, y * k, z * k}; }
    BOTH float dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
    BOTH Vector unit() const { return *this * (1 / sqrtf(dot(*this))); }
};

struct Ray { Vector origin, direction; };
struct Sphere { Vector centre; float radius; Vector colour; float shine; };
struct Hit { const Sphere *sphere; float distance; };

constexpr int SPHERES = 4, BOUNCES = 5;

BOTH Hit nearest(const Sphere *scene, Ray ray) {
    Hit hit = {nullptr, INFINITY};
    for (const Sphere *sphere = scene; sphere < scene + SPHERES; sphere++) {
        Vector to_centre = sphere->centre - ray.origin;
        float along = to_centre.dot(ray.direction);
        float inside = sphere->radius * sphere->radius - to_centre.dot(to_centre) + along * along;
        if (inside < 0) continue;
        float distance = along - sqrtf(inside);
        if (distance > 0.01f && distance < hit.distance) hit = {sphere, distance};
    }
    return hit;
}

BOTH Vector trace(const Sphere *scene, Ray ray) {
    const Vector sun = Vector{-1, 2, -1}.unit(), sky = {0.55f, 0.75f, 1};
    Vector colour = {0, 0, 0};
    float share = 1;
    for (int bounce = 0; bounce < BOUNCES && share > 0; bounce++) {
        Hit hit = nearest(scene, ray);
        if (!hit.sphere) return colour + sky * (share * (0.8f - 0.2f * ray.direction.y));

        Vector point = ray.origin + ray.direction * hit.distance;
        Vector normal = (point - hit.sphere->centre).unit();
        float light = 0.25f;
        if (!nearest(scene, {point, sun}).sphere) light += 0.75f * fmaxf(normal.dot(sun), 0);
        if (hit.sphere == scene && int(floorf(point.x) + floorf(point.z)) % 2) light *= 0.4f;

        colour = colour + hit.sphere->colour * (light * share * (1 - hit.sphere->shine));
        share *= hit.sphere->shine;
        ray = {point, ray.direction - normal * (2 * normal.dot(ray.direction))};
    }
    return colour;
}

BOTH uchar3 pixel(const Sphere *scene, int x, int y, int size) {
    Vector direction = {(x + 0.5f) / size - 0.5f, 0.3f - (y + 0.5f) / size, 1};
    Vector colour = trace(scene, {{0, 2, -6}, direction.unit()}) * 255;
    return make_uchar3(colour.x, colour.y, colour.z);
}

__global__ void render(const Sphere *scene, uchar3 *image, int size) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    image[y * size + x] = pixel(scene, x, y, size);
}

int main(int argc, char **argv) {
    const Lesson lesson(argc, argv, 256, 16, 8192);
    const int size = lesson.size;
    const std::vector<Sphere> spheres = {
        {{0, -100, 0}, 100, {1, 1, 1}, 0},  // the floor
        {{0, 1, 1}, 1, {1, 1, 1}, 0.8f},
        {{-1.7f, 0.7f, 0}, 0.7f, {1, 0.2f, 0.1f}, 0.3f},
        {{1.4f, 0.5f, -0.6f}, 0.5f, {0.2f, 0.9f, 0.3f}, 0.3f},
    };
    DeviceArray<Sphere> scene(spheres);
    DeviceArray<uchar3> image(size * size);
    lesson.time("render", [&] { render<<<dim3(size / 16, size / 16), dim3(16, 16)>>>(scene, image, size); });
    const auto pixels = image.to_host();

    // The GPU fuses multiplies with adds, so a ray that grazes an edge may fall on its other side.
    int different = 0;
    for (int i = 0; i < size * size; i++) {
        uchar3 ours = pixels[i], hosts = pixel(spheres.data(), i % size, i / size, size);
        different += abs(ours.x - hosts.x) + abs(ours.y - hosts.y) + abs(ours.z - hosts.z) > 3;
    }
    require(different <= size * size / 200);

    FILE *file = fopen("spheres.ppm", "wb");
    if (!file) {
        perror("spheres.ppm");
        return 1;
    }
    fprintf(file, "P6 %d %d 255\n", size, size);
    fwrite(pixels.data(), sizeof(uchar3), pixels.size(), file);
    fclose(file);
    puts("correct");
    return 0;
}
