// Shares buffers and images with OpenGL. The argument chooses what to do; "api" prints each expectation that fails.
#define GL_GLEXT_PROTOTYPES
#include <GL/glut.h>
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <cudaGL.h>
#include <cuda_gl_interop.h>
#include <vector>

#define EXPECT(condition) ((condition) || printf("line %d: %s\n", __LINE__, #condition))
#define OK(call) EXPECT((call) == 0)
using Bytes = std::vector<unsigned char>;
constexpr int WIDTH = 30, HEIGHT = 20;
cudaGraphicsResource_t resource;
int frame;

__global__ void paint(uchar4 *pixels, int frame) {
    pixels[blockIdx.x * WIDTH + threadIdx.x] = make_uchar4(threadIdx.x, blockIdx.x, frame, 255); // paint
}
__global__ void increment(cudaSurfaceObject_t surface) {
    surf2Dwrite<unsigned char>(surf2Dread<unsigned char>(surface, threadIdx.x, 0) + 1, surface, threadIdx.x, 0);
}

uchar4 *map() {
    uchar4 *pixels;
    OK(cudaGraphicsMapResources(1, &resource));
    OK(cudaGraphicsResourceGetMappedPointer((void **)&pixels, nullptr, resource));
    return pixels;
}

void draw() {
    paint<<<HEIGHT, WIDTH>>>(map(), ++frame);
    OK(cudaGraphicsUnmapResources(1, &resource));
    glDrawPixels(WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
    if (glutGet(GLUT_WINDOW_DOUBLEBUFFER)) glutSwapBuffers();
}

void tick(int) {
    glutPostRedisplay();
    glutTimerFunc(1, tick, 0);
}

Bytes pattern(int size) {
    Bytes bytes(size);
    for (int i = 0; i < size; i++) bytes[i] = i % 59 + 1;
    return bytes;
}

// CUDA must see `row` as the first row of the layer. A kernel then adds 1 to each of its bytes.
void increment_row(GLuint name, GLenum target, int layer, int level, const unsigned char *row, int size) {
    cudaGraphicsResource_t image;
    cudaResourceDesc described = {};
    cudaSurfaceObject_t surface;
    Bytes seen(size);
    OK(cudaGraphicsGLRegisterImage(&image, name, target, cudaGraphicsRegisterFlagsSurfaceLoadStore));
    OK(cudaGraphicsMapResources(1, &image));
    EXPECT(cudaGraphicsResourceGetMappedPointer(nullptr, nullptr, image) == cudaErrorNotMappedAsPointer);
    OK(cudaGraphicsSubResourceGetMappedArray(&described.res.array.array, image, layer, level));
    OK(cudaMemcpy2DFromArray(seen.data(), size, described.res.array.array, 0, 0, size, 1, cudaMemcpyDeviceToHost));
    EXPECT(memcmp(seen.data(), row, size) == 0);
    if (target == GL_TEXTURE_RECTANGLE) {
        OK(cudaCreateSurfaceObject(&surface, &described));
        increment<<<1, size>>>(surface);
    } else {
        for (auto &byte : seen) byte++;
        OK(cudaMemcpy2DToArray(described.res.array.array, 0, 0, seen.data(), size, size, 1, cudaMemcpyHostToDevice));
    }
    OK(cudaGraphicsUnmapResources(1, &image));
    OK(cudaGraphicsUnregisterResource(image));
}

// The last layer of the last level, in a texture whose last level is 3 texels square.
void texture(GLenum target, int layers, int levels, GLenum internal, GLenum format, GLenum type, int texel) {
    GLuint name;
    int side = 3 << (levels - 1), last = levels - 1, layer = target == GL_TEXTURE_3D ? 0 : layers - 1;
    Bytes data = pattern(9 * layers * texel), after(data.size());
    glCreateTextures(target, 1, &name);
    if (layers == 1 || target == GL_TEXTURE_CUBE_MAP) glTextureStorage2D(name, levels, internal, side, side);
    else glTextureStorage3D(name, levels, internal, side, side, layers);
    if (layers == 1) glTextureSubImage2D(name, last, 0, 0, 3, 3, format, type, data.data());
    else glTextureSubImage3D(name, last, 0, 0, 0, 3, 3, layers, format, type, data.data());
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
    increment_row(name, target, layer, last, &data[9 * layer * texel], 3 * texel);
    int skipped;
    glGetIntegerv(GL_UNPACK_SKIP_PIXELS, &skipped);
    EXPECT(skipped == 2);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glGetTextureImage(name, last, format, type, after.size(), after.data());
    for (int i = 0; i < 3 * texel; i++) data[9 * layer * texel + i]++;
    EXPECT(after == data);
}

void renderbuffer(GLenum internal) {
    GLuint name, framebuffer;
    unsigned char pixel[4] = {255, 0, 0, 0};
    glCreateRenderbuffers(1, &name);
    glNamedRenderbufferStorage(name, internal, 1, 1);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor(1, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    increment_row(name, GL_RENDERBUFFER, 0, 0, pixel, 4);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    EXPECT(memcmp(pixel, "\0\1\1\1", 4) == 0);
}

// As an H100 answers. It gives an image of three channels a fourth. With no bits, the format is refused.
void format(GLenum internal, int bits, cudaChannelFormatKind kind = cudaChannelFormatKindUnsigned) {
    GLuint name;
    cudaGraphicsResource_t image;
    cudaArray_t array;
    cudaChannelFormatDesc seen;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, 1, internal, 8, 8);
    EXPECT(cudaGraphicsGLRegisterImage(&image, name, GL_TEXTURE_2D, 0) == (bits ? 0 : cudaErrorInvalidValue));
    if (!bits) return;
    OK(cudaGraphicsMapResources(1, &image));
    OK(cudaGraphicsSubResourceGetMappedArray(&array, image, 0, 0));
    OK(cudaGetChannelDesc(&seen, array));
    EXPECT(seen.x == bits && seen.w == bits && seen.f == kind);
    OK(cudaMemcpy2DToArray(array, 0, 0, "abcdefgh", 8, 8, 1, cudaMemcpyHostToDevice));
    OK(cudaGraphicsUnmapResources(1, &image));
    OK(cudaGraphicsUnregisterResource(image));
    if (internal != GL_RGB8) return;
    char pixels[8 * 8 * 3];
    glGetTextureImage(name, 0, GL_RGB, GL_UNSIGNED_BYTE, sizeof pixels, pixels);
    EXPECT(memcmp(pixels, "abcefg", 6) == 0);
}

int first_byte(GLuint buffer) {
    unsigned char byte;
    glGetNamedBufferSubData(buffer, 0, 1, &byte);
    return byte;
}

void api(GLuint buffer) {
    void *pointer;
    cudaArray_t array;
    cudaGraphicsResource_t other;
    EXPECT(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, resource) == cudaErrorNotMapped);
    EXPECT(cudaGraphicsUnmapResources(1, &resource) == cudaErrorNotMapped);
    EXPECT(cudaGraphicsGLRegisterBuffer(&other, 999, 0) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaGraphicsGLRegisterImage(&other, 999, GL_TEXTURE_2D, 0) == cudaErrorInvalidResourceHandle);
    EXPECT(cudaGraphicsGLRegisterBuffer(&other, 0, 0) == cudaErrorInvalidValue);
    GLuint empty;
    glCreateBuffers(1, &empty);
    EXPECT(cudaGraphicsGLRegisterBuffer(&other, empty, 0) == cudaErrorMemoryAllocation);
    OK(cudaMemset(map(), 7, 1));
    EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorAlreadyMapped);
    EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0) == cudaErrorNotMappedAsArray);
    OK(cudaGraphicsUnmapResources(1, &resource));
    EXPECT(first_byte(buffer) == 7);
    OK(cudaGraphicsUnregisterResource(resource));
    EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorInvalidResourceHandle);

    OK(cudaGLRegisterBufferObject(buffer));
    OK(cudaGLMapBufferObject(&pointer, buffer));
    OK(cudaMemset(pointer, 8, 1));
    OK(cudaGLUnmapBufferObject(buffer));
    EXPECT(first_byte(buffer) == 8);
    CUdeviceptr address;
    size_t size;
    unsigned char byte;
    glNamedBufferData(buffer, 5, "abcd", GL_DYNAMIC_DRAW);
    OK(cuGLMapBufferObject(&address, &size, buffer));
    OK(cuMemcpyDtoH(&byte, address, 1));
    EXPECT(size == 5 && byte == 'a');
    OK(cuGLUnmapBufferObject(buffer));
    OK(cuGLUnregisterBufferObject(buffer));

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    texture(GL_TEXTURE_2D, 1, 2, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4);
    texture(GL_TEXTURE_RECTANGLE, 1, 1, GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE, 1);
    texture(GL_TEXTURE_3D, 2, 1, GL_RG32F, GL_RG, GL_FLOAT, 8);
    texture(GL_TEXTURE_2D_ARRAY, 2, 2, GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8);
    texture(GL_TEXTURE_CUBE_MAP, 6, 1, GL_R16I, GL_RED_INTEGER, GL_SHORT, 2);
    texture(GL_TEXTURE_2D, 1, 1, GL_LUMINANCE8, GL_LUMINANCE, GL_UNSIGNED_BYTE, 1);
    for (GLenum internal : {GL_RGB8, GL_RGB8UI, GL_SRGB8, GL_SRGB8_ALPHA8}) format(internal, 8);
    format(GL_RGB16, 16);
    format(GL_RGB32F, 32, cudaChannelFormatKindFloat);
    for (GLenum internal : {GL_RGB16F, GL_RGBA8_SNORM, GL_RGB10_A2, GL_RGB565, GL_DEPTH_COMPONENT16}) format(internal, 0);
    renderbuffer(GL_RGBA8);
    renderbuffer(GL_RGBA);
    OK(glGetError());
    puts("done");
}

int main(int count, char **words) {
    auto is = [&](const char *name) { return strcmp(words[1], name) == 0; };
    if (is("no-context")) return puts(cudaGetErrorName(cudaGraphicsGLRegisterBuffer(&resource, 1, 0))) < 0;
    glutInit(&count, words);
    glutInitDisplayMode(GLUT_RGBA | (is("still") ? GLUT_SINGLE : GLUT_DOUBLE));
    glutInitWindowSize(WIDTH, HEIGHT);
    glutCreateWindow("test");
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, WIDTH * HEIGHT * 4, nullptr, GL_DYNAMIC_DRAW);
    OK(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
    if (is("api")) return api(buffer), 0;
    if (is("mistakes")) {
        draw();
        uchar4 *pixels = map();
        cudaGraphicsMapResources(1, &resource); // twice
        cudaGraphicsUnmapResources(1, &resource);
        paint<<<1, 1>>>(pixels, 0);
        return cudaDeviceSynchronize(), 0;
    }
    glutDisplayFunc(draw);
    if (is("moving")) glutTimerFunc(1, tick, 0);
    glutMainLoop();
}
