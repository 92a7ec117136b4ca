// Phong lighting on a texture, which the vertices' colours tint.

struct Uniforms { Matrix transform; float3 light; float3 eye; Texture image; };
struct Vertex { float3 position; float3 normal; float4 colour; float2 uv; };
struct Varyings { float4 colour; float2 uv; float3 normal; float3 to_eye; };

__device__ float4 shade_vertex(const Uniforms& uniforms, const Vertex& in, Varyings& out) {
    out = {in.colour, in.uv, in.normal, uniforms.eye - in.position};
    return uniforms.transform * make_float4(in.position, 1);
}

__device__ float4 shade_fragment(const Uniforms& uniforms, const Varyings& in, Fragment& fragment) {
    float4 colour = in.colour * sample(uniforms.image, in.uv);
    fragment.discard = colour.w < 0.5f / 255;  // a hole must not hide what is drawn behind it later
    return phong(colour, normalize(in.normal), uniforms.light, normalize(in.to_eye), 0.15f);
}
